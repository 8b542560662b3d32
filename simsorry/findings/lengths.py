"""How long a game lasts, under one set of rules or under several values of a setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from simsorry import inputs
from simsorry.context import notices
from simsorry.core.phrases import counted, listed
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method, section_of, topic
from simsorry.runs.request import playable_cells
from simsorry.stats.figures import Figure
from simsorry.stats.minutes import minutes_of
from simsorry.stats.outcomes import Outcome
from simsorry.studies.study import Study
from simsorry.wording.caveats import CUT_SHORT
from simsorry.wording.json_forms import Json, figure_json
from simsorry.wording.numbers import shown_as, told


@dataclass(frozen=True, kw_only=True)
class GameLength(Finding):
    """The length of a game among equal players: its mean, its spread, and the share of games that are cut off."""

    outcome: Outcome
    pace: str  # This is the pace of play in words, such as "9.1 seconds a card".
    minutes: Figure

    def sentence(self) -> str:
        run = self.outcome
        text = f"A game lasts {shown_as(run.turns, 'turns')}, or {told(self.minutes)} at {self.pace}"
        if run.unfinished_share.value >= 0.05:  # The 95th percentile would only repeat max_turns.
            text += "."
        else:
            text += f"; one in twenty runs past {shown_as(run.turns_p95, 'turns')}."
        if run.unfinished:
            text += f" {shown_as(run.unfinished_share, 'share')} of the games did not finish; {CUT_SHORT}."
        return text

    def leading(self, main: Self) -> Figure:
        return replace(self.minutes, basis=self.outcome.basis)

    def panel_subject(self, label: str) -> str:
        return "The mean length"


@topic("Length", "Turns of all players together. An unfinished game counts as the longest allowed.")
def length_topic(study: Study) -> Finding:
    run = study.among_equals().outcome
    pace = study.pace.in_words(study.rules)
    minutes = Figure(f"mean, at {pace}", "minutes", minutes_of(run, study.pace), run.games)
    figures = [
        Figure("mean", "turns", run.turns, run.games),
        Figure("median", "turns", run.turns_median, run.games),
        Figure("95th percentile", "turns", run.turns_p95, run.games),
        minutes,
        Figure("unfinished", "share", run.unfinished_share, run.games),
    ]
    return GameLength(games=run.games, figures=figures, outcome=run, pace=pace, minutes=minutes)


@dataclass(frozen=True, kw_only=True)
class Lengths(Finding):
    """The mean length in turns under each of several settings. The effects are the differences from the first."""

    minutes: Sequence[Figure]  # These are the lengths of the same games in minutes.
    pace: str  # This is the pace of play in words, such as "9.1 seconds a card".
    unplayable: Sequence[str]  # These settings were asked about too, but make no game.

    def sentence(self) -> str:
        lasts = listed(f"{told(figure)} with {figure.label}" for figure in self.figures)
        text = f"A game lasts {lasts}, over {counted(self.games)} each."
        text += f" At {self.pace}, that is {listed(map(told, self.minutes))}."
        if self.unplayable:
            text += f" These rules cannot be played with {listed(self.unplayable)}."
        return text

    def json_keys(self) -> Json:
        return {"minutes": list(map(figure_json, self.minutes))}

    def leading(self, main: Self) -> Figure:
        return self.figures[0]

    def panel_subject(self, label: str) -> str:
        return f"The length with {label}"


@method
def lengths(study: Study, vary: object) -> Lengths:
    """Measures the length for each combination of the values in `vary`. One that makes no game is left out."""
    grid = section_of(vary, "vary", "pawns = [3, 4]")
    variants, refused = playable_cells(study.rules, grid)
    if not variants and len(set(map(str, refused.values()))) == 1:
        raise InputError(str(next(iter(refused.values()))))
    if len(variants) < 2:
        why = next((f"{label}: {error}; " for label, error in refused.items()), "")
        raise InputError(f"fewer than two of the values make a game; {why}ask with other values or rules")
    for label, error in refused.items():
        notices.warning(f"{label} is left out: {error}.")
    if (varied := list(map(inputs.key_of, grid))) == ["players"]:
        study = replace(study, lab=study.lab.fitting_to(study.rules))
    first = next(iter(variants))
    found = dict(zip(variants, study.under(list(variants.values()), ["turns"]), strict=True))
    timed = zip(variants, study.under(list(variants.values()), ["minutes"]), strict=True)
    return Lengths(
        minutes=[each.figure("minutes", label) for label, each in timed],
        pace=study.pace.in_words(study.rules),
        games=study.games,
        effects=[
            replace(effect, label=f"{label} less {first}") for label, each in found.items() for effect in each.effects
        ],
        figures=[each.figure("turns", label) for label, each in found.items()],
        varied=varied,
        unplayable=list(refused),
    )
