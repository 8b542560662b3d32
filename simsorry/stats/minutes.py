"""Lengths in minutes, whose intervals include the error of a pace that was measured in playtests."""

from simsorry.games.pace import Pace
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome


def with_error_of(pace: Pace, minutes: Estimate) -> Estimate:
    """Widens minutes, or a difference in minutes, by the pace's own interval. A difference keeps its sign."""
    if not pace.playtests or not minutes.is_known:
        return minutes
    ends = [end * factor for end in (minutes.low, minutes.high) for factor in pace.playtests.factors]
    return Estimate(minutes.value, min(ends), max(ends))


def minutes_of(outcome: Outcome, pace: Pace) -> Estimate:
    """Gives the mean length of a single game in minutes."""
    seconds, column = pace.under(outcome.rules)
    return with_error_of(pace, (outcome.cards if column == "cards" else outcome.turns).scaled(seconds / 60))


def pace_keys(outcome: Outcome, pace: Pace) -> dict[str, float | None]:
    """Gives the pace as JSON has it: `pace` in seconds a turn, and `seconds_per_card` if it is set so."""
    seconds, column = pace.under(outcome.rules)
    if column == "turns":
        return {"pace": seconds, "seconds_per_card": None}
    return {"pace": seconds * outcome.cards.value / outcome.turns.value, "seconds_per_card": seconds}
