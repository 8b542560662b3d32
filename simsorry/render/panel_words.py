"""What the panel found: whether it holds for everyone, and the figures of each member."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from simsorry.core.phrases import counted, listed
from simsorry.core.vocabulary import spoken
from simsorry.stats.figures import NOTABLY_UNFINISHED, Figure, largest
from simsorry.studies import findings
from simsorry.studies.balance import QUICK_GAMES
from simsorry.studies.findings import Finding
from simsorry.studies.metrics import SKILL_AXIS
from simsorry.studies.panel import APART, Panel, agree, have_opposite_signs
from simsorry.wording.blocks import Page, Table
from simsorry.wording.caveats import shares_of, unfinished_sentence
from simsorry.wording.cells import figure_table, label_with_unit, open_note, short_cell
from simsorry.wording.numbers import TOO_CLOSE, shown_as, unless_brief

NO_PANEL = "Express has no panel and no depth, since casual and fitted need a board."
NO_FIT = (
    "Where games are too long for a short fit, depth is unknown, and fitted may play badly. "
    f"With --games over {QUICK_GAMES:,}, the rules that are given get a full fit."
)
_MOST_NAMED = 3
_SMALL = 0.01  # Of a difference in a chance.

# How the leading figure is named, where its label will not do. {} is the label.
_SUBJECTS: dict[type[Finding], str] = {
    findings.Change: "the change in {}",
    findings.Explained: "the change in {}",
    findings.Counted: "this figure",
    findings.SeatGaps: "the worth of going first",
    findings.Robustness: "the worth of going first",
    findings.Neighbours: "the gap, with each member as the stronger player,",
    findings.Luck: "skill, with each member as the stronger player,",
    findings.SeriesLengths: "the number of games, with each member as the better player,",
    findings.Lengths: "the length with {}",
    findings.FirstMove: "the wait, in own turns,",
    findings.CardWorths: "the worth of card {}",
    findings.TokenWorths: "the worth of the {}",
    findings.Places: "the mean place of {}",
    findings.SafetyBlocks: "the share of games",
    findings.Comebacks: "the chance from last place",
    findings.Lead: "the chance from last place",
    findings.GameLength: "the mean length",
    findings.DeadTurns: "the share of stuck turns",
    findings.Bumps: "the number of bumps",
    findings.Fairness: "the gap with {},",
}


def _subject(panel: Panel, figure: Figure) -> str:
    count = panel.main.count if isinstance(panel.main, findings.Counted) else None
    if count and (count.query.by or len(count.cells) > 1):
        return f"the figure for {figure.label}"
    if isinstance(panel.main, findings.SeatGaps) and panel.main.causes.lot:
        return f"the worth of {figure.label}"
    if isinstance(panel.main, findings.GameSizes):
        return f"the {figure.label} {panel.main.key}"
    return spoken(_SUBJECTS.get(type(panel.main), "{}"), panel.main.noun).format(figure.label)


def _verdict(panel: Panel, known: Sequence[Figure]) -> str:
    estimates = [figure.estimate for figure in known]
    is_one_way = all(each.is_difference and each.estimate.excludes_zero for each in known)
    is_one_way &= not have_opposite_signs(estimates)
    if not panel.holds:
        return "goes the same way for everyone, but its size " * is_one_way + "depends on how people play"
    lowest, highest = min(each.low for each in estimates), max(each.high for each in estimates)
    is_small = known[0].unit == "points" and max(highest, -lowest) <= _SMALL
    is_sure = is_small or highest - lowest <= 2 * APART * max(abs(each.value) for each in estimates)
    shares = [share.value for share in shares_of(each.basis for each in known)]
    if is_sure and max(shares, default=0) <= NOTABLY_UNFINISHED:
        return "holds for everyone"
    if is_one_way:
        return f"goes the same way for everyone, and whether its size differs is {TOO_CLOSE}"
    return f"may hold for everyone, but that is {TOO_CLOSE}"


def _exceptions(panel: Panel, leading: str) -> str:
    """Other figures that the verdict on the leading one would give a wrong idea of."""
    others = {label: found for label, found in panel.on_each_figure().items() if label != leading}
    if isinstance(panel.main, findings.Robustness):  # Its conclusions are not about the length.
        others = {each.label: others[each.label] for each in panel.main.effects if each.metric != "turns"}
    if panel.holds:
        labels, fault = [label for label, found in others.items() if agree(found) is False], "disagree"
    else:
        labels, fault = [label for label, found in others.items() if have_opposite_signs(found)], "go opposite ways"
    if isinstance(panel.main, findings.CardWorths):
        labels = [f"{panel.main.noun} {label}" for label in labels]
    named = labels[:_MOST_NAMED] + [f"{len(labels) - _MOST_NAMED} more"] * (len(labels) > _MOST_NAMED)
    return f" The members {fault} on {listed(named)}." * bool(labels)


def _unfinished(panel: Panel) -> str:
    """Of the member with the most, unless the finding's own sentence has told as much."""
    shares = {name: largest(found) for name, each in panel.findings.items() if (found := shares_of(each.bases))}
    told = max((share.value for share in shares_of(panel.main.bases)), default=0)
    name = max(shares, key=lambda member: shares[member].value, default=None)
    if name is None or shares[name].value <= max(told, NOTABLY_UNFINISHED):
        return ""
    return unfinished_sentence(shares[name], "its figure may not be typical", f"games of {name}", at_most=True)


def panel_sentence(panel: Panel) -> str:
    """Empty if there is nothing to compare."""
    known = {name: figure for name, figure in panel.leading.items() if figure.estimate.is_known}
    if len(panel.leading) < 2 or not known:
        return ""
    missing = f" There is no figure for {listed(name for name in panel.leading if name not in known)}." * (
        len(known) < len(panel.leading)
    )
    if len(known) < 2:
        return missing.strip() + _unfinished(panel)
    order = sorted(known, key=lambda name: known[name].estimate.value)
    low, high = (
        f"{shown_as(known[name].estimate, known[name].unit, known[name].is_difference)} for {name}"
        for name in (order[0], order[-1])
    )
    games = sorted({figure.games for figure in known.values()})
    each = f"{'at least ' * (len(games) > 1)}{counted(games[0])} each"
    verdict, subject = _verdict(panel, [*known.values()]), _subject(panel, known[order[0]])
    text = f"{subject[0].upper()}{subject[1:]} {verdict}: it runs from {low} to {high}{unless_brief(f', in {each}')}."
    return text + _exceptions(panel, known[order[0]].label) + missing + _unfinished(panel)


def with_panel(text: str, panel: Panel) -> str:
    return f"{text} {panel_sentence(panel)}".strip()


def panel_table(panel: Panel, figures_of: Callable[[Finding], Sequence[Figure]]) -> Page:
    """A column for each member; or, where their figures are not the same ones, a row with the leading one."""
    members = {name: {each.label: each for each in figures_of(found)} for name, found in panel.findings.items()}
    if not members:
        return []
    rows = figures_of(panel.main)
    if any(each.label not in own for own in members.values() for each in rows):
        return [
            figure_table(replace(figure, label=f"{name}: {figure.label}") for name, figure in panel.leading.items())
        ]
    # Skill and depth have players of their own, and are the same for every member.
    rows = [each for each in rows if each.axis != SKILL_AXIS]
    cells = [[label_with_unit(each), *(short_cell(own[each.label]) for own in members.values())] for each in rows]
    games = ["games", *(f"{found.games:,}" for found in panel.findings.values())]
    corner = "difference, by player" if all(each.is_difference for each in rows) else "by player"
    return [
        Table([corner, *members], [*cells, games]),
        *open_note(each for own in members.values() for each in own.values()),
    ]
