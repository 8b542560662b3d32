"""The scorecard of a report, in short sentences with only the digits that matter."""

from collections.abc import Iterable
from dataclasses import dataclass

from simsorry.core.phrases import counted, listed
from simsorry.findings.seats import cause_words
from simsorry.render.panel_words import NO_PANEL
from simsorry.stats.figures import NOTABLY_UNFINISHED, Unit, largest
from simsorry.stats.intervals import Estimate
from simsorry.studies.scorecard import LIMITS, Aspect, ByPlayer, Score, Scorecard, Seat, Verdict, unfairness_of
from simsorry.studies.seat_causes import ORDINALS
from simsorry.wording.caveats import shares_of
from simsorry.wording.numbers import TOO_CLOSE, UNITS, decimals_that_matter, is_rough, rounded

FIX_FIRST = "what to fix first"
_NO_DEPTH = "The games are too long for a short fit, so depth is unknown."

# The sentence of each aspect, with {} for its figure.
_SENTENCES: dict[Aspect, str] = {
    "length": "The average game takes {}{by_player}.",
    "skill": "Depth is {}, where 0 is pure luck and 1 pure skill.",
    "waiting": "No pawn moves in {} of turns.",
    "catching up": "Whoever is last at half time wins {} of games.",
    "finishing": "{} of games do not finish.",
}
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
    topic: str
    verdict: Verdict
    text: str
    section: str = ""  # The title of the one with its figures.


def _span(estimates: Iterable[Estimate], unit: Unit, decimals: int | None = None) -> str:
    """`31 to 43 minutes`: from the lowest of the players to the highest."""
    if not (known := sorted((each for each in estimates if each.is_known), key=lambda each: each.value)):
        return "an unknown share"
    scale, suffix, _ = UNITS[unit]
    digits = decimals_that_matter(known[-1], unit) if decimals is None else decimals
    digits *= max(each.half_width for each in known) * scale < 1
    low, high = (f"{each.value * scale:z,.{digits}f}" for each in (known[0], known[-1]))
    ends = [low + "%" * (suffix == "%")] * (low != high) + [high + suffix]
    return "roughly " * any(is_rough(each, unit) for each in known) + " to ".join(ends)


def _of_figures(figures: ByPlayer) -> str:
    return _span((each.estimate for each in figures.values()), next(iter(figures.values())).unit)


def _shares(gaps: ByPlayer, fair_share: float) -> list[Estimate]:
    return [gap.estimate.scaled(1, fair_share) for gap in gaps.values()]


def _unfair_seat(score: Score) -> tuple[Seat, str]:
    """The seat that is furthest from its fair share, and a clause that says how and why."""
    found = unfairness_of(score)
    seat, how = found.seat, "is favoured" if found.is_favoured else "is at a disadvantage"
    why = cause_words(found.lot, found.is_by_lot, found.is_by_order)
    text = f"the {ORDINALS[seat.number - 1]} {_side(score)} ({seat.name}) {how} {why}"
    return seat, text if found.is_for_everyone else f"among {listed(seat.gaps)} players, {text}"


def _side(score: Score) -> str:
    return "seat" if len(score.seats) == score.players else "team"


def _seats_text(score: Score, base: str) -> str:
    seats, subject, fair, digits = score.seats, f"Each {_side(score)}", score.fair_share, int(score.verdict != "poor")
    if score.shown_badness > 0:
        seat, fault = _unfair_seat(score)
        seats, subject = [seat], f"{fault}: it"
    own = [share for seat in seats for share in _shares(seat.gaps, fair)]
    theirs = [share for seat in seats for share in _shares(seat.base, fair)]
    text = f"{subject} wins {_span(own, 'share', digits)} of games"
    text += f", where {fair:.{digits}%} is fair." if score.shown_badness > 0 else "."
    return text + f" In {base}: {_span(theirs, 'share', digits)}." * bool(theirs)


def _text(score: Score, base: str) -> str:
    if not score.figures:
        return NO_PANEL if score.aspect == "skill" else "This is not measured for Express."
    if not any(each.estimate.is_known for each in score.figures.values()):
        has_winners = any(each.basis and each.basis.finished for each in score.figures.values())
        return _NO_DEPTH if score.aspect == "skill" and has_winners else "Too few games finished to tell."
    if score.aspect == "fairness":
        text = _seats_text(score, base)
    else:
        span = _of_figures(score.figures)
        text = _SENTENCES[score.aspect].format(span, by_player=", depending on who plays" * (" to " in span))
        text += f" A fair share is {score.fair_share:.0%}." * (score.aspect == "catching up")
        text += f" In {base}: {_of_figures(score.base)}." if score.base else ""
    shares = shares_of(each.basis for each in score.figures.values())
    if shares and largest(shares).value > NOTABLY_UNFINISHED:
        return f"{text[0].upper()}{text[1:]} Up to {rounded(largest(shares), 'share')}% of games did not finish."
    games = counted(min(each.games for each in score.figures.values()))
    return text[0].upper() + text[1:] + f" The verdict is {TOO_CLOSE} in {games}." * (score.verdict == "unknown")


def _topic(score: Score) -> str:
    return f"fairness with {score.players} players" if score.aspect == "fairness" else score.aspect


def _fix_first(card: Scorecard) -> WordedVerdict:
    if card.worst:
        fault = _unfair_seat(card.worst)[1] if card.worst.seats else ""
        text = _FAULTS[card.worst.aspect].format(card.worst.players, fault)
        return WordedVerdict(FIX_FIRST, card.worst.verdict, text, card.worst.section)
    if any(score.verdict == "unknown" and score.figures for score in card.scores):
        return WordedVerdict(FIX_FIRST, "unknown", "Nothing is clearly wrong, but some verdicts need more games.")
    return WordedVerdict(FIX_FIRST, "good", "Nothing that was measured.")


def verdicts_of(card: Scorecard, base: str) -> list[WordedVerdict]:
    """What to fix first comes last."""
    scores = [WordedVerdict(_topic(each), each.verdict, _text(each, base), each.section) for each in card.scores]
    return [*scores, _fix_first(card)]


def limits_rows() -> list[list[str]]:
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
        good, poor = (f"{limit * scale:g}{suffix}" for limit in (LIMITS[aspect].good, LIMITS[aspect].poor))
        less_is_better = LIMITS[aspect].good < LIMITS[aspect].poor
        rows.append(
            [
                aspect,
                measure,
                *((f"up to {good}", f"over {poor}") if less_is_better else (f"from {good}", f"under {poor}")),
            ]
        )
    return rows
