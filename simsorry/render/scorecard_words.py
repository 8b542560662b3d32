"""The scorecard of a report, in short sentences with only the digits that matter."""

from collections.abc import Iterable
from dataclasses import dataclass

from simsorry.render.caveats import shares_of
from simsorry.render.panel_words import NO_PANEL
from simsorry.render.words import TOO_CLOSE, UNITS, counted, decimals_that_matter, is_rough, rounded
from simsorry.stats.figures import NOTABLY_UNFINISHED, Unit, largest
from simsorry.stats.intervals import Estimate
from simsorry.studies.scorecard import LIMITS, Aspect, ByPlayer, Score, Scorecard, Seat, Verdict

FIX_FIRST = "what to fix first"
_ORDINALS = ("first", "second", "third", "fourth")

# The sentence of each aspect, with {} for its figure.
_SENTENCES: dict[Aspect, str] = {
    "length": "A game takes {}.",
    "skill": "Depth is {}, where 0 is pure luck and 1 pure skill.",
    "waiting": "No pawn moves in {} of turns.",
    "catching up": "Whoever is last at half time wins {} of games.",
    "finishing": "{} of games do not finish.",
}
_FAULTS: dict[Aspect, str] = {
    "fairness": "The seats with {} players.",
    "length": "The length of a game.",
    "skill": "How little skill counts.",
    "waiting": "The turns in which no pawn can move.",
    "catching up": "How rarely the last player catches up.",
    "finishing": "The games that do not finish.",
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
    low, high = (f"{each.value * scale:z,.{digits}f}" for each in (known[0], known[-1]))
    ends = [low + "%" * (suffix == "%")] * (low != high) + [high + suffix]
    return "roughly " * any(is_rough(each, unit) for each in known) + " to ".join(ends)


def _of_figures(figures: ByPlayer) -> str:
    return _span((each.estimate for each in figures.values()), next(iter(figures.values())).unit)


def _shares(gaps: ByPlayer, fair_share: float) -> list[Estimate]:
    return [gap.estimate.scaled(1, fair_share) for gap in gaps.values()]


def _seats_text(score: Score, base: str) -> str:
    fair, seats = score.fair_share, score.seats
    if score.shown_badness <= 0:
        every = _span((share for seat in seats for share in _shares(seat.gaps, fair)), "share", 1)
        theirs = [share for seat in seats for share in _shares(seat.base, fair)]
        return f"Each seat wins {every} of games." + f" In {base}: {_span(theirs, 'share', 1)}." * bool(theirs)

    def beyond(seat: Seat, sign: int) -> float:
        return max((gap.estimate.scaled(sign).low for gap in seat.gaps.values() if gap.estimate.is_known), default=0)

    text = ""
    for sign, word in ((1, "is favoured"), (-1, "is at a disadvantage")):
        seat = max(seats, key=lambda each: beyond(each, sign))
        if beyond(seat, sign) > LIMITS["fairness"].good:
            wins, beside = (_span(_shares(gaps, fair), "share", 1) for gaps in (seat.gaps, seat.base))
            text += f"The {_ORDINALS[seat.number - 1]} seat ({seat.name}) {word}: it wins {wins}"
            text += f" (in {base}: {beside})" * bool(seat.base) + ". "
    return f"{text}A fair share is {fair:.1%}."


def _text(score: Score, base: str) -> str:
    if not score.figures:
        return NO_PANEL if score.aspect == "skill" else "This is not measured for Express."
    if not any(each.estimate.is_known for each in score.figures.values()):
        return "Too few games finished to tell."
    if score.aspect == "fairness":
        text = _seats_text(score, base)
    else:
        text = _SENTENCES[score.aspect].format(_of_figures(score.figures))
        text += f" A fair share is {score.fair_share:.0%}." * (score.aspect == "catching up")
        text += f" In {base}: {_of_figures(score.base)}." if score.base else ""
    shares = shares_of(each.basis for each in score.figures.values())
    if shares and largest(shares).value > NOTABLY_UNFINISHED:
        return f"{text[0].upper()}{text[1:]} Up to {rounded(largest(shares), 'share')}% of games did not finish."
    games = counted(min(each.games for each in score.figures.values()))
    return text[0].upper() + text[1:] + f" That is {TOO_CLOSE} in {games}." * (score.verdict == "unknown")


def _topic(score: Score) -> str:
    return f"fairness with {score.players} players" if score.aspect == "fairness" else score.aspect


def _fix_first(card: Scorecard) -> WordedVerdict:
    if card.worst:
        text = _FAULTS[card.worst.aspect].format(card.worst.players)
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
