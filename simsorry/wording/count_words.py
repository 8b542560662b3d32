"""What `count` found, in sentences."""

from collections.abc import Mapping
from itertools import pairwise

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text, value_text
from simsorry.counting.counts import Count, CountedCell, Frequency, leading_measure
from simsorry.counting.tallying import Query, Value
from simsorry.stats.frequencies import Measure
from simsorry.wording.caveats import few_deals_warnings, qualified
from simsorry.wording.numbers import UNITS, about, shown_as

_FINEST = 9  # Decimals. A rare event is still told apart from none.
_RARE = 0.01
_MOST_NAMED = 4
_OF = {"share": "moves", "share_of_games": "games", "games_with": "games"}


def told(found: Frequency, measure: Measure) -> str:
    return shown_as(found.of(measure), "number" if measure == "per_game" else "share", most=_FINEST)


def value_label(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.6g}"
    return "null" if value is None else value_text(value) or "(none)"


def _among(query: Query, found: Frequency, measure: Measure) -> str:
    """What the share is of."""
    if measure == "games_with" or not query.given:
        return counted(found.games)
    if not query.given.columns:
        return counted(found.sums.total("rows_given"), "moves")
    if measure == "share":
        return f"the {counted(found.sums.total('rows_given'), 'moves')} where {query.given.text}"
    link = "where" if query.given.is_of_the_game else "that have a move where"
    return f"the {counted(found.sums.total('games_given'))} {link} {query.given.text}"


def _never(query: Query, found: Frequency, measure: Measure) -> str:
    most = found.of("games_with" if measure == "share" else measure).high
    where = _among(query, found, measure) + f", in {counted(found.games)}" * (measure == "share")
    bound = f"{about(most * UNITS['share'][0])}% of {'such ' * (measure == 'share_of_games')}games"
    return f"It was never seen in {where}. If it can happen at all, it does in up to {bound}{_one_in(most, ', or ')}."


def _one_in(share: float, joint: str) -> str:
    return f"{joint}1 in {about(1 / share)}" if 0 < share < _RARE else ""


def _of_the_whole(query: Query, found: Frequency) -> str:
    measure, sums = leading_measure(query), found.sums
    if not sums.total("rows_given"):
        most = about(found.of("games_with").high * 100)
        subject = f"no move where {query.given.text}" if query.given else "no move"
        text = f"There was {subject} in {counted(found.games)}, so there is no share."
        return f"{text} Up to {most}% of games could have one."
    if not sums.total("matches"):
        return _never(query, found, measure)
    lead = f"{told(found, measure)} of {_among(query, found, measure)}{_one_in(found.of(measure).value, ', or about ')}"
    if query.where.is_of_the_game:
        return f"It happens in {lead}."
    if query.where.columns == {"mover_wins"}:
        among = lead if measure == "share" else f"{told(found, 'share')} of moves"
        return f"It holds for {among}, in {counted(found.games)}."
    if measure == "share":
        all_games = ", counting those in which --given does not hold" * bool(query.given and query.given.is_of_the_game)
        return (
            f"It happens in {lead}. That is {told(found, 'per_game')} times a game, "
            f"and at least once in {told(found, 'games_with')} of {counted(found.games)}{all_games}."
        )
    return f"It happens in {lead}: {told(found, 'per_game')} times a game, and in {told(found, 'share')} of moves."


def _winning(query: Query, found: Frequency) -> str:
    if query.where.is_of_the_game or query.tells_the_winner or not (judged := found.sums.total("judged")):
        return ""
    return (
        f" Whoever it first happens to goes on to win {told(found, 'mover_wins')} of those {counted(judged)}; "
        "that goes with the event, and need not come from it."
    )


def _extremes(rows: Mapping[str, Frequency], measure: Measure) -> str:
    """The two ends are picked by their intervals, so that a value with few games does not win by chance."""
    together = {label: found.of(measure, len(rows)) for label, found in rows.items() if found.of(measure).is_known}
    if len(together) < 2:
        return ""
    top, bottom = max(together, key=lambda at: together[at].low), min(together, key=lambda at: together[at].high)
    if together[top].low <= together[bottom].high:
        return " The differences are too close to call."
    if len(together) == 2:
        return ""
    if any(label != top and found.high >= together[top].low for label, found in together.items()):
        return f" It is more common with {top} than with {bottom}, but where it is most common is too close to call."
    return f" It is most common with {top}: {told(rows[top], measure)} of those {_OF[measure]}."


def _of_groups(query: Query, cell: CountedCell) -> str:
    if not query.by:
        return ""
    rows = {f"{query.by.text} = {value_label(value)}": found for value, found in cell.groups.items()}
    measure = leading_measure(query, grouped=True)
    if query.where.is_of_the_game and len({found.of(measure) for found in rows.values()}) == 1 < len(rows):
        return f" It is about how a game ends, and each value of {query.by.text} comes up in the same games."
    if len(rows) == 2:
        return f" It is {listed(f'{told(found, measure)} with {label}' for label, found in rows.items())}." + _extremes(
            rows, measure
        )
    return _extremes(rows, measure)


def _of_cells(count: Count) -> str:
    query, measure = count.query, count.leading
    rows = {settings_text(cell.set).replace(", ", " "): cell.whole for cell in count.cells}
    kind = _OF[measure]
    among = f"the {kind} where {query.given.text}" if query.given else kind
    games = {found.games for found in rows.values()}
    each = f"{'at least ' * (len(games) > 1)}{counted(min(games))} each"
    if len(rows) > _MOST_NAMED:
        return f"The table gives its share of {among} in {len(rows)} cells, over {each}." + _extremes(rows, measure)
    shares = listed(f"{told(found, measure)} with {label}" for label, found in rows.items())
    return f"Its share of {among} is {shares}, over {each}." + " Some differences are too close to call." * _overlap(
        rows, measure
    )


def _overlap(rows: Mapping[str, Frequency], measure: Measure) -> bool:
    known = sorted((each.low, each.high) for found in rows.values() if (each := found.of(measure, len(rows))).is_known)
    return any(later[0] <= earlier[1] for earlier, later in pairwise(known))


def count_sentences(count: Count) -> str:
    query, [first, *others] = count.query, count.cells
    if others:
        return _of_cells(count)
    return _of_the_whole(query, first.whole) + (_of_groups(query, first) if query.by else _winning(query, first.whole))


def count_text(count: Count) -> str:
    text = qualified(lambda: count_sentences(count), [cell.whole.basis for cell in count.cells])
    played = [(cell.whole.games, cell.whole.sums.total("deals")) for cell in count.cells]
    return " ".join([text, *few_deals_warnings(played)])
