"""What each card and square with effects does in play, what it is worth, and what the game would be without it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from simsorry.core.phrases import capitalised, counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.findings.base import Finding, method, topic
from simsorry.kinds.board import BoardRules, Invention, as_board, changes_that_remove, invention_name
from simsorry.rules.loading import load_rules
from simsorry.stats.figures import Effect, Figure
from simsorry.studies.study import Study
from simsorry.wording.numbers import TOO_CLOSE, shown_as, signed, told

_FIGURES_EACH = 3
_METRICS = ["turns", "stuck", "bumps", "catch_up", "skill"]


def _rules_with_effects(rules: Ruleset) -> BoardRules:
    if not rules.has_effects:
        raise InputError(f"no card or square of {rules.name} has effects; ask with --rules spin, or with your own file")
    return as_board(rules)


def _labels(rules: BoardRules, invention: Invention, template: str) -> dict[str, str]:
    """Fills an invention's name into a template, for people as the `label` and for JSON as the `plain_label`."""
    label, plain = (template.replace("{}", invention_name(rules, invention, each)) for each in (False, True))
    return {"label": label, "plain_label": plain}


@dataclass(frozen=True, kw_only=True)
class InventionWorths(Finding):
    """Three figures for each invention: its firings in a game, the share of them that do nothing, and their worth."""

    names: Sequence[str]

    def _of_each(self) -> list[str]:
        sentences = []
        for at, name in enumerate(map(capitalised, self.names)):
            fires, idle, worth = self.figures[_FIGURES_EACH * at : _FIGURES_EACH * (at + 1)]
            if not idle.estimate.is_known:
                sentences.append(f"{name} never fired.")
                continue
            text = f"{name} fires {told(fires)} times a game, and does nothing in {told(idle)} of those."
            if worth.estimate.is_known:
                change = shown_as(worth.estimate, worth.unit, signed=True)
                doubt = "" if worth.estimate.excludes_zero else f", which is {TOO_CLOSE}"
                text += f" On average, each firing changes its player's chance of winning by {change}{doubt}."
            sentences.append(text)
        return sentences

    def sentence(self) -> str:
        return " ".join([*self._of_each(), f"That is from {counted(self.games)}."])

    def leading(self, main: Self) -> Figure:
        """Gives the worth of the invention that matters most in `main`, the finding for --strategy."""
        worths = range(_FIGURES_EACH - 1, len(main.figures), _FIGURES_EACH)
        sizes = {at: abs(main.figures[at].estimate.value) for at in worths if main.figures[at].estimate.is_known}
        return self.figures[max(sizes, key=sizes.__getitem__, default=0)]

    def panel_subject(self, label: str) -> str:
        return f"The {label}"

    def panel_names(self, labels: Sequence[str]) -> dict[str, str]:
        return {label: f"the {label}" for label in labels if label.startswith("worth")}


@method
def invention_worth(study: Study) -> InventionWorths:
    rules, figures = _rules_with_effects(study.rules), list[Figure]()
    templates = ("firings of {} in a game", "share of firings of {} that do nothing", "worth of {}")
    for invention, own in zip(rules.inventions, study.firings(), strict=True):
        figures += [
            replace(figure, **_labels(rules, invention, template))  # type: ignore[arg-type]
            for figure, template in zip(own, templates, strict=True)
        ]
    names = [invention_name(rules, invention) for invention in rules.inventions]
    return InventionWorths(games=study.logged_games, figures=figures, names=names)


@topic(
    "What each invention does",
    "An invention is a {card} or a square with effects, or what happens as each turn begins. It fires whenever a move "
    "sets it off. Its worth is how much more often its player wins than after the same move without those effects.",
)
def inventions_topic(study: Study) -> Finding | None:
    return invention_worth(study) if study.rules.has_effects else None


@dataclass(frozen=True, kw_only=True)
class WithoutInventions(Finding):
    """How the metrics change when one invention at a time is taken out of the rules."""

    changes: dict[str, Sequence[Effect]]  # This has the change in each metric, by the name of what was taken out.
    needed: Sequence[str]  # Without any one of these inventions the rules cannot be played.

    panel_role = None  # The panel's `fitted` would need a fit of its own for every invention.
    plot_suffix = " (differences)"

    def sentence(self) -> str:
        sentences = []
        for name, effects in self.changes.items():
            clear = [f"{each.label} by {signed(each)}" for each in effects if each.difference.is_clear]
            outcome = f"changes {listed(clear)}" if clear else f"makes differences that are {TOO_CLOSE}"
            sentences.append(f"Doing without {name} {outcome}.")
        sentences += [f"Without {name} the rules could not be played." for name in self.needed]
        return " ".join([*sentences, *([f"That is from {counted(self.games)} of each."] if self.changes else [])])


def _what_goes(rules: BoardRules, without: Ruleset, invention: Invention) -> str:
    stays = invention.carrier == "card" and invention.name in without.card_names
    return f"{'the effects of ' if stays else ''}{invention_name(rules, invention)}"


@method
def without_inventions(study: Study) -> WithoutInventions:
    rules, variants, needed = _rules_with_effects(study.rules), dict[Invention, Ruleset](), []
    for invention in rules.inventions:
        try:
            variants[invention] = load_rules(rules, **changes_that_remove(rules, invention))
        except InputError:
            needed.append(invention_name(rules, invention))
    few = replace(study, games=study.fewer_games, thinning=1, lab=study.lab.fitting_to(rules))
    _, *found = few.under([rules, *variants.values()], _METRICS)
    changes = {invention: variant.effects for invention, variant in zip(variants, found, strict=True)}
    effects = [
        replace(effect, **_labels(rules, invention, f"without {{}}: {effect.label}"))  # type: ignore[arg-type]
        for invention, own in changes.items()
        for effect in own
    ]
    by_name = {_what_goes(rules, variants[invention], invention): own for invention, own in changes.items()}
    return WithoutInventions(games=few.games, effects=effects, changes=dict(by_name), needed=needed)


@topic(
    "The game without each invention",
    "Each is taken out in turn, on the same deals. A {card} that has a move of its own stays in play without its "
    "effects, and any other is removed.",
)
def without_inventions_topic(study: Study) -> Finding | None:
    return without_inventions(study) if study.rules.has_effects else None
