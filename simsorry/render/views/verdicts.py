"""The sentences that give the verdict of the command `compare`: which strategy is best, and by how much."""

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text
from simsorry.stats.figures import largest
from simsorry.stats.outcomes import Comparison, Outcome, Pair, Ranking
from simsorry.wording.caveats import NONE_FINISHED, unfinished_sentence
from simsorry.wording.numbers import about, shown_as, size_of


def things_played(outcome: Outcome) -> str:
    return "matches" if outcome.match else "games"


def _unfinished_sentences(outcomes: list[Outcome]) -> str:
    share = largest(each.unfinished_share for each in outcomes)
    several = len(outcomes) > 1
    text = unfinished_sentence(
        share, "nobody wins them, and ratings leave them out", things_played(outcomes[0]), several
    )
    if rounds := [each.match.unfinished_rounds for each in outcomes if each.match]:
        text += unfinished_sentence(largest(rounds), "they score nothing", "rounds", several)
    return text


def _against_the_best(ranking: Ranking) -> list[Pair]:
    return [pair for pair in ranking.pairs if pair.a == ranking.outcome.strategies[0].name]


def has_a_clear_best(ranking: Ranking) -> bool:
    outcome = ranking.outcome
    return outcome.unfinished < outcome.games and all(pair.difference.is_clear for pair in _against_the_best(ranking))


def _standing(ranking: Ranking) -> str:
    """Says which strategy is best and by how much, or between which strategies it is too close to call."""
    outcome, own = ranking.outcome, _against_the_best(ranking)
    best, games = outcome.strategies[0], counted(outcome.games, things_played(outcome))
    fair = outcome.fair_share * (1 - outcome.unfinished_share.value)  # Only finished games have a win to share.
    if not own:
        return f"{best.name} wins {shown_as(best.win_rate, 'share')} of {games}; a fair share is {fair:.1%}."
    if level := [pair for pair in own if not pair.difference.is_clear]:
        return (
            f"Between {listed([best.name, *(pair.b for pair in level)])} it is too close to call in {games}. "
            f"The difference could still be {about(max(pair.difference.could_be for pair in level) * 100)} points; "
            f"about {about(level[0].difference.games_to_settle)} games would settle it."
        )
    gap = own[0].difference.estimate
    return (
        f"{best.name} is best: it wins {shown_as(gap, 'points')} more often than {own[0].b} in {games}, "
        f"a gap that is {size_of(gap.value / fair)}."
    )


def cell_verdict(ranking: Ranking) -> str:
    outcome = ranking.outcome
    return (
        NONE_FINISHED if outcome.unfinished == outcome.games else _standing(ranking) + _unfinished_sentences([outcome])
    )


def verdict(comparison: Comparison) -> str:
    if not comparison.is_grid:
        return cell_verdict(comparison.cells[0])
    leaders: dict[str, list[str]] = {}
    for cell in comparison.cells:
        who = (
            f"{cell.outcome.strategies[0].name} is best" if has_a_clear_best(cell) else "the best is too close to call"
        )
        leaders.setdefault(who, []).append(settings_text(cell.outcome.set))
    where = [
        f"{who} {f'with {listed(cells)}' if len(cells) < 4 else f'in {len(cells)} cells'}"
        for who, cells in leaders.items()
    ]
    text = f"{next(iter(leaders))} in every cell" if len(leaders) == 1 else "; ".join(where)
    return f"{text}.{_unfinished_sentences(comparison.outcomes)}"
