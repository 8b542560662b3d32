"""The panel: one finding measured again for several strategies, to see whether it holds for all of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from simsorry.findings.base import CannotPlay, Finding, Measure
from simsorry.stats.figures import Figure
from simsorry.stats.intervals import Estimate
from simsorry.studies.agreement import agree
from simsorry.studies.study import Study


@dataclass(frozen=True)
class Panel:
    """A finding, with the same finding for each member of the panel."""

    main: Finding  # This is the finding for the players of --strategy and --skill.
    findings: Mapping[str, Finding]  # These are by the member's name. There are none where no panel played.
    leading: Mapping[str, Figure]  # For each member, this is the figure by which it is compared with the others.

    @property
    def holds(self) -> bool | None:
        """Says whether the panel's strategies agree on the finding's chief figure, or None if none has a value."""
        return agree(figure.estimate for figure in self.leading.values())

    def side_by_side(self, figures_of: Callable[[Finding], list[Figure]]) -> dict[str, list[Figure]]:
        """Gives the figures that `figures_of` picks from the finding of each strategy in the panel, by strategy.

        It gives an empty dict unless they all have the same labels as the figures of the main finding.
        """
        members = {name: figures_of(found) for name, found in self.findings.items()}
        labels = {each.label for each in figures_of(self.main)}
        return members if all({each.label for each in own} == labels for own in members.values()) else {}

    def on_each_figure(self) -> dict[str, list[Estimate]]:
        """Gives, for the label of each figure and each effect, the estimates of all the members who have it."""
        found: dict[str, list[Estimate]] = {}
        for each in self.findings.values():
            for figure in (*each.figures, *(effect.as_figure() for effect in each.effects)):
                found.setdefault(figure.label, []).append(figure.estimate)
        return found


def panel_on(study: Study, main: Finding, measure: Measure) -> Panel:
    """Measures the finding `main` again for each member of the panel, with the function that first gave it."""
    if not (main.panel_role and (main.effects or main.figures)):
        return Panel(main, {}, {})
    findings = dict[str, Finding]()
    for member in study.cast.panel_for([study.rules]):
        cast = replace(study.cast, equal=member) if main.panel_role == "equal" else replace(study.cast, strong=member)
        try:
            found = main if cast == study.cast and main.follows_cast else measure(study.of_member(cast))
        except CannotPlay:
            continue
        if found:
            findings[member] = found
    return Panel(main, findings, {member: found.leading(main) for member, found in findings.items()})
