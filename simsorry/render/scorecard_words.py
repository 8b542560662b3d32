"""The wording of a report's scorecard, which grades the rules on fairness, length, skill and other aspects.

The sentences are short, and their numbers have only the digits that matter.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from simsorry.answers.scorecard import AllLimits, Aspect, ByPlayer, Score, Scorecard, Seat, Verdict, unfairness_of
from simsorry.core.phrases import counted, listed
from simsorry.findings.seats import cause_words
from simsorry.stats.figures import NOTABLY_UNFINISHED, Unit, largest
from simsorry.stats.intervals import Estimate
from simsorry.studies.seat_causes import ORDINALS
from simsorry.wording.caveats import shares_of
from simsorry.wording.numbers import TOO_CLOSE, UNITS, decimals_that_matter, is_rough, rounded

FIX_FIRST = "what to fix first"
_NO_GRADE_OF_SKILL = "Skill is measured below. It is graded by depth, which only a game with a board has."
_NO_DEPTH = "The games are too long for a short fit, so depth is unknown."

# These sentences state what was measured of each aspect. The figure goes in at {}.
_SENTENCES: dict[Aspect, str] = {
    "length": "The average game takes {}{by_player}.",
    "skill": "Depth is {}, where 0 is pure luck and 1 pure skill.",
    "waiting": "No pawn moves in {} of turns.",
    "catching up": "Whoever is last at half time wins {} of games.",
    "finishing": "{} of games do not finish.",
}
# These sentences name the fault that is to be fixed first.
_FAULTS: dict[Aspect, str] = {
    "fairness": "With {} players, {}.",
    "length": "A game takes too long.",
    "skill": "Skill counts for too little.",
    "waiting": "In too many turns no pawn can move.",
    "catching up": "The last player catches up too rarely.",
    "finishing": "Too many games do not finish.",
}


@dataclass(frozen=True)
class WordedVerdict:
    """One line of a scorecard: a topic, the verdict on it, and the sentences that back the verdict."""

    topic: str
    verdict: Verdict
    text: str
    section: str = ""  # This is the title of the part of the report that has the figures, if any has.


class _Span(NamedTuple):
    """The values that several strategies gave for one figure, in words such as "31 to 43 minutes"."""

    text: str
    is_range: bool  # This is false if the lowest and the highest value round to the same number.


def _span(estimates: Iterable[Estimate], unit: Unit, decimals: int | None = None) -> _Span:
    """Words the range from the lowest estimate to the highest, without their intervals."""
    if not (known := sorted((each for each in estimates if each.is_known), key=lambda each: each.value)):
        return _Span("an unknown share", is_range=False)
    scale, suffix, _ = UNITS[unit]
    if max(each.half_width for each in known) * scale >= 1:
        decimals = 0
    elif decimals is None:
        decimals = decimals_that_matter(known[-1], unit)
    low, high = (f"{each.value * scale:z,.{decimals}f}" for each in (known[0], known[-1]))
    roughly = "roughly " if any(is_rough(each, unit) for each in known) else ""
    if low == high:
        return _Span(f"{roughly}{high}{suffix}", is_range=False)
    return _Span(f"{roughly}{low}{'%' if suffix == '%' else ''} to {high}{suffix}", is_range=True)


def _span_of_figures(figures: ByPlayer) -> _Span:
    return _span((each.estimate for each in figures.values()), next(iter(figures.values())).unit)


def _shares(gaps: ByPlayer, fair_share: float) -> list[Estimate]:
    """Gives a seat's win rate under each strategy, by adding `fair_share` to its `gaps` from that share of the wins."""
    return [gap.estimate.scaled(1, fair_share) for gap in gaps.values()]


def _unfair_seat(score: Score) -> tuple[Seat, str]:
    """Gives the seat whose wins are furthest from a fair share, and a clause on whether it gains or loses, and why."""
    found = unfairness_of(score)
    seat = found.seat
    how = "is favoured" if found.is_favoured else "is at a disadvantage"
    why = cause_words(found.lot, found.is_by_lot, found.is_by_order)
    text = f"the {ORDINALS[seat.number - 1]} {_side(score)} ({seat.name}) {how} {why}"
    return seat, text if found.is_for_everyone else f"among {listed(seat.gaps)} players, {text}"


def _side(score: Score) -> str:
    return "seat" if len(score.seats) == score.players else "team"


def _seats_text(score: Score, base: str) -> str:
    seats, subject, fair = score.seats, f"Each {_side(score)}", score.fair_share
    digits = 0 if score.verdict == "poor" else 1
    if score.shown_badness > 0:
        seat, fault = _unfair_seat(score)
        seats, subject = [seat], f"{fault}: it"
    own = [share for seat in seats for share in _shares(seat.gaps, fair)]
    theirs = [share for seat in seats for share in _shares(seat.base, fair)]
    text = f"{subject} wins {_span(own, 'share', digits).text} of games"
    text += f", where {fair:.{digits}%} is fair." if score.shown_badness > 0 else "."
    return f"{text} In {base}: {_span(theirs, 'share', digits).text}." if theirs else text


def _text(score: Score, base: str) -> str:
    if not score.figures:
        return _NO_GRADE_OF_SKILL if score.aspect == "skill" else "This is not measured in a game without a board."
    if not any(each.estimate.is_known for each in score.figures.values()):
        has_winners = any(each.basis and each.basis.finished for each in score.figures.values())
        return _NO_DEPTH if score.aspect == "skill" and has_winners else "Too few games finished to tell."
    if score.aspect == "fairness":
        text = _seats_text(score, base)
    else:
        span = _span_of_figures(score.figures)
        text = _SENTENCES[score.aspect].format(span.text, by_player=", depending on who plays" if span.is_range else "")
        if score.aspect == "catching up":
            text += f" A fair share is {score.fair_share:.0%}."
        if score.base:
            text += f" In {base}: {_span_of_figures(score.base).text}."
    text = text[0].upper() + text[1:]
    shares = shares_of(each.basis for each in score.figures.values())
    if shares and largest(shares).value > NOTABLY_UNFINISHED:
        return f"{text} Up to {rounded(largest(shares), 'share')}% of games did not finish."
    games = counted(min(each.games for each in score.figures.values()))
    return f"{text} The verdict is {TOO_CLOSE} in {games}." if score.verdict == "unknown" else text


def _topic(score: Score) -> str:
    return f"fairness with {score.players} players" if score.aspect == "fairness" else score.aspect


def _fix_first(scorecard: Scorecard) -> WordedVerdict:
    if scorecard.worst:
        fault = _unfair_seat(scorecard.worst)[1] if scorecard.worst.seats else ""
        text = _FAULTS[scorecard.worst.aspect].format(scorecard.worst.players, fault)
        return WordedVerdict(FIX_FIRST, scorecard.worst.verdict, text, scorecard.worst.section)
    if any(score.verdict == "unknown" and score.figures for score in scorecard.scores):
        return WordedVerdict(FIX_FIRST, "unknown", "Nothing is clearly wrong, but some verdicts need more games.")
    return WordedVerdict(FIX_FIRST, "good", "Nothing that was measured.")


def verdicts_of(scorecard: Scorecard, base: str) -> list[WordedVerdict]:
    """Gives a line in words for each graded aspect of the rules, and a last line that says what to fix first.

    If the rules are a variant, `base` names the edition with which they are compared.
    """
    scores = [WordedVerdict(_topic(each), each.verdict, _text(each, base), each.section) for each in scorecard.scores]
    return [*scores, _fix_first(scorecard)]


def limits_rows(limits: AllLimits) -> list[list[str]]:
    """Gives a row for each aspect that a report grades, such as fairness: its measure, and what is good or poor."""
    measures: dict[Aspect, tuple[str, int, str]] = {
        "fairness": ("a seat's distance from its fair share, in points", 100, ""),
        "length": ("the minutes of a mean game", 1, ""),
        "skill": ("depth", 1, ""),
        "waiting": ("the share of turns in which no pawn moves", 100, "%"),
        "catching up": ("the last player's chance at half time, as a part of a fair share", 100, "%"),
        "finishing": ("the share of unfinished games; listed only if it is a fault", 100, "%"),
    }
    rows = []
    for aspect, (measure, scale, suffix) in measures.items():
        good, poor = (f"{limit * scale:.3g}{suffix}" for limit in (limits[aspect].good, limits[aspect].poor))
        if limits[aspect].good < limits[aspect].poor:
            rows.append([aspect, measure, f"up to {good}", f"over {poor}"])
        else:
            rows.append([aspect, measure, f"from {good}", f"under {poor}"])
    return rows
