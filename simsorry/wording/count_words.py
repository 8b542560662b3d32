"""The sentences that say what the command `count` found."""

from collections.abc import Mapping
from itertools import pairwise

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text, value_text
from simsorry.move_counts.counts import Count, CountedCell, Frequency, leading_measure
from simsorry.move_counts.tallying import Query, Value
from simsorry.stats.frequencies import Measure
from simsorry.wording.caveats import few_deals_warnings, qualified
from simsorry.wording.numbers import UNITS, about, shown_as

_MOST_DECIMALS = 9  # With this many, a very rare event can still be told apart from one that never happens.
_RARE = 0.01  # A share below this is also given as "1 in so many".
_MOST_NAMED = 4  # With more cells than this, the sentence leaves their shares to the table.
_SHARE_OF = {"share": "moves", "share_of_games": "games", "games_with": "games"}


def told(found: Frequency, measure: Measure) -> str:
    """Gives one measure of a count with its interval, such as the share of moves that met the condition."""
    return shown_as(found.of(measure), "number" if measure == "per_game" else "share", most=_MOST_DECIMALS)


def value_label(value: Value) -> str:
    """Gives the label of the group in which the expression of `--by` has this value."""
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e15 else f"{value:.6g}"
    return "null" if value is None else value_text(value) or "(none)"


def _among(query: Query, found: Frequency, measure: Measure) -> str:
    """Names the games or moves that a share is taken of, such as "the 500 moves where card = '7'"."""
    if measure == "games_with" or not query.given:
        return counted(found.games)
    if not query.given.columns:
        return counted(found.sums.total("rows_given"), "moves")
    if measure == "share":
        return f"the {counted(found.sums.total('rows_given'), 'moves')} where {query.given.text}"
    link = "where" if query.given.is_of_the_game else "that have a move where"
    return f"the {counted(found.sums.total('games_given'))} {link} {query.given.text}"


def _never(query: Query, found: Frequency, measure: Measure) -> str:
    """Says that the condition never held, and how common it could be all the same."""
    most = found.of("games_with" if measure == "share" else measure).high
    where = _among(query, found, measure)
    if measure == "share":
        where += f", in {counted(found.games)}"
    bound = f"{about(most * UNITS['share'][0])}% of {'such games' if measure == 'share_of_games' else 'games'}"
    return f"It was never seen in {where}. If it can happen at all, it does in up to {bound}{_one_in(most, ', or ')}."


def _one_in(share: float, joint: str) -> str:
    return f"{joint}1 in {about(1 / share)}" if 0 < share < _RARE else ""


def _of_the_whole(query: Query, found: Frequency) -> str:
    """Says in words how often the counted condition held, over all the games of one set of rules."""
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
        picks_games = query.given and query.given.is_of_the_game
        all_games = ", counting those in which --given does not hold" if picks_games else ""
        return (
            f"It happens in {lead}. That is {told(found, 'per_game')} times a game, "
            f"and at least once in {told(found, 'games_with')} of {counted(found.games)}{all_games}."
        )
    return f"It happens in {lead}: {told(found, 'per_game')} times a game, and in {told(found, 'share')} of moves."


def _winning(query: Query, found: Frequency) -> str:
    """Says how often the first player to meet the condition goes on to win, unless that would tell nothing."""
    if query.where.is_of_the_game or query.tells_the_winner or not (judged := found.sums.total("judged")):
        return ""
    return (
        f" Whoever it first happens to goes on to win {told(found, 'mover_wins')} of those {counted(judged)}; "
        "that goes with the event, and need not come from it."
    )


def _extremes(rows: Mapping[str, Frequency], measure: Measure) -> str:
    """Says in which group or cell the condition is most common, or that this is too close to call.

    The highest and the lowest are picked by their intervals, so that one with few games does not win by chance.
    """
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
    return f" It is most common with {top}: {told(rows[top], measure)} of those {_SHARE_OF[measure]}."


def _shares_listed(rows: Mapping[str, Frequency], measure: Measure) -> str:
    return listed(f"{told(found, measure)} with {label}" for label, found in rows.items())


def _of_groups(query: Query, cell: CountedCell) -> str:
    """Says how the groups of `--by` differ."""
    if not query.by:
        return ""
    rows = {f"{query.by.text} = {value_label(value)}": found for value, found in cell.groups.items()}
    measure = leading_measure(query, grouped=True)
    if query.where.is_of_the_game and len({found.of(measure) for found in rows.values()}) == 1 < len(rows):
        return f" It is about how a game ends, and each value of {query.by.text} comes up in the same games."
    if len(rows) == 2:
        return f" It is {_shares_listed(rows, measure)}.{_extremes(rows, measure)}"
    return _extremes(rows, measure)


def _of_cells(count: Count) -> str:
    """Says how often the counted condition held under each combination of the values in `--vary`."""
    query, measure = count.query, count.leading
    # The cells are listed with commas between them, so the settings of one cell have only spaces.
    rows = {" ".join(settings_text({key: cell.set[key]}) for key in cell.set): cell.whole for cell in count.cells}
    things = _SHARE_OF[measure]
    among = f"the {things} where {query.given.text}" if query.given else things
    games = {found.games for found in rows.values()}
    each = f"{'at least ' if len(games) > 1 else ''}{counted(min(games))} each"
    if len(rows) > _MOST_NAMED:
        return f"The table gives its share of {among} in {len(rows)} cells, over {each}." + _extremes(rows, measure)
    text = f"Its share of {among} is {_shares_listed(rows, measure)}, over {each}."
    return f"{text} Some differences are too close to call." if _overlap(rows, measure) else text


def _overlap(rows: Mapping[str, Frequency], measure: Measure) -> bool:
    """Says whether the intervals of any two rows overlap."""
    known = sorted((each.low, each.high) for found in rows.values() if (each := found.of(measure, len(rows))).is_known)
    return any(later[0] <= earlier[1] for earlier, later in pairwise(known))


def count_sentences(count: Count) -> str:
    if len(count.cells) > 1:
        return _of_cells(count)
    query, first = count.query, count.cells[0]
    return _of_the_whole(query, first.whole) + (_of_groups(query, first) if query.by else _winning(query, first.whole))


def count_text(count: Count) -> str:
    """Gives the whole answer of a count, with its warnings about unfinished games and about too few deals."""
    text = qualified(lambda: count_sentences(count), [cell.whole.basis for cell in count.cells])
    played = [(cell.whole.games, cell.whole.sums.total("deals")) for cell in count.cells]
    return " ".join([text, *few_deals_warnings(played)])
