"""Whether the conclusions about an edition survive other values of the facts that were assumed for want of a sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from simsorry import inputs
from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.errors import blaming
from simsorry.findings.base import Finding, method, section_of
from simsorry.rules.loading import load_rules
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.studies.metrics import METRICS
from simsorry.studies.seat_causes import side_names
from simsorry.studies.study import Study, Variant
from simsorry.wording.numbers import TOO_CLOSE, shown_as

_AS_ASSUMED = "as assumed"
_GOING_FIRST = {1: "helps", -1: "hurts", 0: f"is worth under a point, or is {TOO_CLOSE}"}


@dataclass(frozen=True)
class Conclusions:
    """Two conclusions that should not depend on an assumed rule: whether skill shows, and whether going first helps."""

    skill_shows: bool
    going_first: int  # It is 1 if going first clearly gains over a point, -1 if it clearly costs that, and otherwise 0.


@dataclass(frozen=True, kw_only=True)
class Robustness(Finding):
    """The conclusions under the rules as they are assumed, and the alternatives under which they come out otherwise."""

    conclusions: Conclusions | None  # These hold for the rules as assumed. It is None if too few games finish.
    alternatives: int  # So many alternatives could be judged.
    breaks: Sequence[str]  # These alternatives lead to other conclusions.
    unjudged: Sequence[str]  # Under these, too few games finish to conclude anything.
    ranges: Mapping[str, tuple[Estimate, Estimate]]  # For each metric, these are its lowest and its highest value.
    going_first: Figure  # This is the worth of going first under the rules as assumed.
    untested: str = ""  # This names the assumed facts that no setting can vary.

    has_panel_table = False

    def sentence(self) -> str:
        if not self.conclusions:
            return "As assumed, too few games finish to conclude anything."
        skill = "counts" if self.conclusions.skill_shows else f"is {TOO_CLOSE}"
        first = _GOING_FIRST[self.conclusions.going_first]
        if self.breaks:
            holds = f"that does not survive {listed(self.breaks)}"
        elif self.conclusions.skill_shows or self.conclusions.going_first:
            holds = f"that survives all {self.alternatives} alternatives"
        else:
            holds = f"the {self.alternatives} alternatives show no more, so there is no conclusion to test"
        text = f"As assumed, skill {skill} and going first {first}; {holds}."
        text += f" Over {counted(self.games)} each, {listed(map(self._range, self.ranges))}."
        if self.unjudged:
            text += f" With {listed(self.unjudged)}, too few games finish to tell."
        if self.untested:
            text += f" No setting varies {self.untested}, so that is untested."
        return text

    def _range(self, name: str) -> str:
        low, high = (shown_as(end, METRICS[name].unit) for end in self.ranges[name])
        return f"{METRICS[name].label} runs from {low} to {high}"

    def leading(self, main: Self) -> Figure:
        return self.going_first

    def panel_subject(self, label: str) -> str:
        return "The worth of going first"

    def panel_names(self, labels: Sequence[str]) -> dict[str, str]:
        """Gives the labels of the effects to mention if the panel disagrees on them, each mapped to itself.

        The effects on the length of a game are left out, since the conclusions are only about skill and going first.
        """
        return {each.label: each.label for each in self.effects if each.metric != "turns"}


def _going_first(study: Study, rules: Ruleset, variant: Variant) -> Figure:
    return replace(study, rules=rules).seat_causes(variant.seat_gaps(side_names(rules))).by_order[0]


def _conclusions(variant: Variant, first: Estimate) -> Conclusions | None:
    """Concludes whether skill shows and whether going first helps, or gives None if some figure is unknown.

    `variant` has the metrics of one set of rules, and `first` is what going first adds to the chance of winning.
    """
    if not all(found.is_known for found in (*variant.values.values(), first)):
        return None
    return Conclusions(variant.values["skill"].low > 0, (first.low > 0.01) - (first.high < -0.01))


@method
def assumptions(study: Study, alternatives: object, untested: object = "") -> Robustness:
    """Checks whether the conclusions on skill and on going first survive other values of the rules that were assumed.

    `alternatives` maps a label to some changes of settings. `untested` names the assumed rules that no setting can
    vary.
    """
    variants = {_AS_ASSUMED: study.rules}
    for label, changes in section_of(alternatives, "alternatives").items():
        with blaming(label):
            variants[label.replace("_", " ")] = load_rules(study.rules, **section_of(changes, "an alternative"))
    few = replace(study, games=max(study.games // 2, 1), lab=study.lab.fitting_to(study.rules))
    found = dict(zip(variants, few.under(list(variants.values()), ["turns", "skill", "seat_gap"]), strict=True))
    first = {label: _going_first(few, variants[label], each) for label, each in found.items()}
    judged = {label: drawn for label, each in found.items() if (drawn := _conclusions(each, first[label].estimate))}
    values = {
        name: sorted((found[label].values[name] for label in judged), key=lambda end: end.value)
        for name in ("turns", "skill")
    }
    return Robustness(
        games=few.games,
        effects=[
            replace(effect, label=f"{label}: {effect.label}")
            for label, each in found.items()
            for effect in each.effects
            if effect.side == 0
        ],
        conclusions=judged.get(_AS_ASSUMED),
        alternatives=len(judged) - 1,
        breaks=[label for label, conclusions in judged.items() if conclusions != judged.get(_AS_ASSUMED)],
        unjudged=[label for label in found if label not in judged],
        ranges={name: (ends[0], ends[-1]) for name, ends in values.items() if ends},
        going_first=first[_AS_ASSUMED],
        untested=inputs.line_of_text(untested, "untested"),
    )
