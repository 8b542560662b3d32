"""The panel: the same finding for several kinds of player, and whether they agree."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import permutations

from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.studies.findings import Finding
from simsorry.studies.study import Study

APART = 0.1  # Of the larger of two values.


class CannotPlay(Exception):
    """This member cannot take part in this question."""


def have_opposite_signs(estimates: Iterable[Estimate]) -> bool:
    return any(one.high < 0 < other.low for one, other in permutations(estimates, 2))


def agree(estimates: Iterable[Estimate]) -> bool | None:
    """Unless their intervals show opposite signs, or values more than a tenth apart. None if there are none."""
    known = [found for found in estimates if found.is_known]
    are_apart = any(
        other.low - one.high > APART * max(abs(one.value), abs(other.value)) for one, other in permutations(known, 2)
    )
    return not (are_apart or have_opposite_signs(known)) if known else None


def all_hold(verdicts: Iterable[bool | None]) -> bool | None:
    known = [verdict for verdict in verdicts if verdict is not None]
    return all(known) if known else None


@dataclass(frozen=True)
class Panel:
    main: Finding  # For --strategy.
    findings: Mapping[str, Finding]  # By member. Empty where there is no panel.
    leading: Mapping[str, Figure]

    @property
    def holds(self) -> bool | None:
        return agree(figure.estimate for figure in self.leading.values())

    def side_by_side(self, figures_of: Callable[[Finding], list[Figure]]) -> dict[str, list[Figure]]:
        """Each member's figures. Empty unless all have the same ones as `main`."""
        members = {name: figures_of(found) for name, found in self.findings.items()}
        labels = {each.label for each in figures_of(self.main)}
        return members if all({each.label for each in own} == labels for own in members.values()) else {}

    def on_each_figure(self) -> dict[str, list[Estimate]]:
        """The members' estimates, by label."""
        found: dict[str, list[Estimate]] = {}
        for each in self.findings.values():
            for figure in (*each.figures, *(effect.as_figure() for effect in each.effects)):
                found.setdefault(figure.label, []).append(figure.estimate)
        return found


def panel_on(study: Study, main: Finding, measure: Callable[[Study], Finding | None]) -> Panel:
    """`measure` is what gave `main`."""
    findings, role = dict[str, Finding](), main.panel_role
    for member in study.cast.panel_for([study.rules]) if role and (main.effects or main.figures) else ():
        cast = replace(study.cast, equal=member) if role == "equal" else replace(study.cast, strong=member)
        try:
            if found := main if cast == study.cast and main.follows_cast else measure(study.of_member(cast)):
                findings[member] = found
        except CannotPlay:
            continue
    return Panel(main, findings, {member: found.leading(main) for member, found in findings.items()})
