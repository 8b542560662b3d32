"""The sentences that warn of unfinished games, of too few deals, and of ratings that cannot be given."""

from collections.abc import Callable, Iterable, Sequence

from simsorry.core.phrases import counted, listed
from simsorry.stats.figures import NOTABLY_UNFINISHED, Basis, largest
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Unrated
from simsorry.wording.numbers import shown_as

CUT_SHORT = "they count only up to max_turns, so lengths and counts are too low"
TOO_FEW = "Too few games were played to answer this; raise --games."
NONE_FINISHED = "No game finished, so there is no answer; raise max_turns, or change the rules."
_FEW_DEALS = 50


def unfinished_sentence(share: Estimate, fate: str, what: str = "games", at_most: bool = False) -> str:
    """Says what share of the games did not finish, or gives "" if they are too few to matter.

    `fate` is a clause that tells how those games were counted. The sentence begins with a space, to follow another.
    """
    if share.value <= NOTABLY_UNFINISHED:
        return ""
    return f" {'Up to ' if at_most else ''}{shown_as(share, 'share')} of the {what} did not finish; {fate}."


def _of_the_largest(shares: Sequence[Estimate], fate: str) -> str:
    return unfinished_sentence(largest(shares), fate, at_most=len({share.value for share in shares}) > 1)


def shares_of(bases: Iterable[Basis | None]) -> list[Estimate]:
    """Gives the share of unfinished games from each `Basis`, which describes the games behind a figure.

    An entry that is None is skipped.
    """
    return [basis.unfinished_share for basis in bases if basis]


def caption(shares: Sequence[Estimate]) -> str:
    """Gives the warning about unfinished games that stands under a picture, or "" if none is needed."""
    return _of_the_largest(shares, "nobody wins them").strip() if shares else ""


def qualified(sentence: Callable[[], str], bases: Sequence[Basis | None], topic: str = "") -> str:
    """Gives a sentence, followed by a warning if many of the games behind its figures did not finish.

    If the figures need finished games and there are none, `sentence` is not called. The text then names the `topic` and
    says why there is no answer.
    """
    if not (shares := shares_of(bases)):
        return sentence()
    if all(basis and basis.finished == 0 for basis in bases):
        reason = NONE_FINISHED if largest(shares).value == 1 else TOO_FEW
        return f"{topic}. {reason}" if topic else reason
    left_out = [basis.finished is not None for basis in bases if basis]
    if all(left_out):
        fate = "they are left out, and the rest may not be typical"
    elif any(left_out):
        fate = "they are left out of what needs a winner, and make lengths and counts too low"
    else:
        fate = CUT_SHORT
    return sentence() + _of_the_largest(shares, fate)


def few_deals_warnings(cells: Iterable[tuple[int, int]], things: str = "games") -> list[str]:
    """Gives one warning if the games of any cell share too few deals. Each cell is given as (games, deals)."""
    few = [(games, deals) for games, deals in cells if deals < min(_FEW_DEALS, games)]
    if not few:
        return []
    games, deals = max(few, key=lambda cell: cell[0] / cell[1])
    return [
        f"{counted(games, things)} rest on only {counted(deals, 'deals')}. The {things} of one deal share their luck, "
        f"so the intervals are wide and rough. It takes {-(-_FEW_DEALS * games // deals):,} {things} "
        f"to have {_FEW_DEALS} deals; raise --games."
    ]


def unrated_sentence(unrated: Unrated) -> str:
    pairs = [(unrated.below, unrated.group), (unrated.group, unrated.above)]
    causes = "; ".join(
        f"{listed(losers)} never won against {listed(winners, 'or')}" for losers, winners in pairs if losers and winners
    )
    if len(unrated.group) == 1:
        return f"There are no ratings, since nothing limits the gaps between them: {causes}."
    return f"Only {listed(unrated.group)} are rated, since nothing limits their gap to the rest: {causes}."
