"""Why one move is better than another, in words that rest on the measured facts of the two."""

from collections.abc import Iterator

from simsorry.core.phrases import counted, listed
from simsorry.studies.move_facts import MoveFacts
from simsorry.wording.numbers import plus_minus


def _steps(gained: int) -> str:
    return f"{'gains' if gained > 0 else 'loses'} {counted(abs(gained), 'steps')}" if gained else "gains no steps"


def _risk(facts: MoveFacts) -> str:
    return plus_minus(facts.risk, "share")


def facts_in_short(facts: MoveFacts) -> list[str]:
    bumps = f"bumps {facts.bumped} ({counted(facts.set_back, 'steps')})"
    return [_steps(facts.gained), *[bumps] * bool(facts.bumped), f"risk {_risk(facts)}"]


def _advantages(one: MoveFacts, other: MoveFacts) -> Iterator[str]:
    """Yields a clause for each fact in which `one` is ahead. A risk counts only if it is shown to be smaller."""
    if one.bumped > other.bumped:
        yield f"bumps {counted(one.bumped, 'pawns')} (the others lose {counted(one.set_back, 'steps')})"
    elif one.set_back > max(other.set_back, 0):
        yield f"sets the others back {counted(one.set_back, 'steps')} (against {other.set_back})"
    elif one.set_back > other.set_back:
        yield f"gives the others {counted(one.set_back - other.set_back, 'steps')} less"
    if one.reached_home > other.reached_home:
        yield "brings a pawn Home"
    if one.started > other.started:
        yield "brings a pawn out of Start"
    if one.gained > other.gained:
        yield f"ends {counted(one.gained - other.gained, 'steps')} nearer Home"
    if one.risk.less(other.risk).high < 0:
        yield f"has less risk of being hit next round ({_risk(one)} against {_risk(other)})"


def why_better(best: MoveFacts, other: MoveFacts, others_name: str) -> str:
    """Explains why the best move beats another, which the games have shown to be worse."""
    own, theirs = listed(_advantages(best, other)), listed(_advantages(other, best))
    if own:
        outweighed = f" The other {theirs}, but wins less often." if theirs else ""
        return f"It is clearly better than {others_name}: it {own}.{outweighed}"
    return (
        f"The move {others_name} {theirs or 'is alike in steps, bumps and risk'}, and still wins less often. "
        "So the gain lies in where the pawns stand for later turns."
    )
