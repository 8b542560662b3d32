"""The sentence and the table that tell whether a finding holds however people play.

They compare the members of the *panel*: the strategies with which the finding was measured again.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from simsorry.answers.balance import QUICK_GAMES
from simsorry.answers.panel import Panel
from simsorry.core.phrases import counted, listed
from simsorry.findings.base import Finding
from simsorry.stats.figures import NOTABLY_UNFINISHED, Figure, largest
from simsorry.studies.agreement import APART, agree, have_opposite_signs
from simsorry.studies.metrics import SKILL_AXIS
from simsorry.wording.blocks import Page, Table
from simsorry.wording.caveats import shares_of, unfinished_sentence
from simsorry.wording.cells import figure_table, label_with_unit, open_note, short_cell
from simsorry.wording.numbers import TOO_CLOSE, shown_as, unless_short

NO_PANEL = "Other styles of play and depth are measured only in games with a board."
NO_FIT = (
    "Where games are too long for a short fit, depth is unknown, and fitted may play badly. "
    f"With --games over {QUICK_GAMES:,}, the rules that are given get a full fit."
)
_MOST_NAMED = 3
_SMALL = 0.01  # A difference in a chance that is within this for every member is too small to disagree on.


def _verdict(panel: Panel, known: Sequence[Figure]) -> str:
    """Gives a phrase such as "holds for everyone", which says how far the strategies of the panel agree on a finding.

    `known` holds the finding's chief figure for each strategy that has a value for it.
    """
    estimates = [figure.estimate for figure in known]
    is_one_way = all(each.is_difference and each.estimate.excludes_zero for each in known)
    is_one_way &= not have_opposite_signs(estimates)
    if not panel.holds and is_one_way:
        return "goes the same way for everyone, but its size depends on how people play"
    if not panel.holds:
        return "depends on how people play"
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
    """Gives a sentence that names the lesser figures of a finding on which the panel's strategies disagree, or "".

    `leading` is the label of the chief figure, which is left out. If the strategies disagree on that one too, only
    figures with opposite signs are named.
    """
    estimates = panel.on_each_figure()
    others = panel.main.panel_names([label for label in estimates if label != leading])
    if panel.holds:
        fault, names = "disagree", [name for label, name in others.items() if agree(estimates[label]) is False]
    else:
        fault = "go opposite ways"
        names = [name for label, name in others.items() if have_opposite_signs(estimates[label])]
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return f"The members {fault} on {listed(names)}." if names else ""


def _unfinished(panel: Panel) -> str:
    """Gives a warning about the strategy of the panel that left the largest share of its games unfinished.

    It gives "" if that share is small, or is no larger than in the games behind the main finding.
    """
    shares = {name: largest(found) for name, each in panel.findings.items() if (found := shares_of(each.bases))}
    told = max((share.value for share in shares_of(panel.main.bases)), default=0)
    name = max(shares, key=lambda member: shares[member].value, default=None)
    if name is None or shares[name].value <= max(told, NOTABLY_UNFINISHED):
        return ""
    return unfinished_sentence(shares[name], "its figure may not be typical", f"games of {name}", at_most=True)


def _comparison(panel: Panel, known: dict[str, Figure], has_verdict: bool) -> list[str]:
    """Gives two sentences on whether the strategies of the panel agree about a finding.

    The first has the verdict on the chief figure, with its lowest and highest values. The second, which may be empty,
    names other figures on which they disagree. `known` holds the chief figure by strategy. Without `has_verdict`,
    the first gives only the values.
    """
    order = sorted(known, key=lambda name: known[name].estimate.value)
    low, high = (
        f"{shown_as(known[name].estimate, known[name].unit, known[name].is_difference)} for {name}"
        for name in (order[0], order[-1])
    )
    games = sorted({figure.games for figure in known.values()})
    each = f"at least {counted(games[0])}" if len(games) > 1 else counted(games[0])
    label = known[order[0]].label
    subject, verdict = panel.main.panel_subject(label), _verdict(panel, [*known.values()])
    opening = f"{subject} {verdict}: it" if has_verdict else subject
    text = f"{opening} runs from {low} to {high}{unless_short(f', in {each} each')}."
    return [text, _exceptions(panel, label)]


def _known(panel: Panel) -> dict[str, Figure]:
    return {name: figure for name, figure in panel.leading.items() if figure.estimate.is_known}


def panel_sentence(panel: Panel, has_verdict: bool = True) -> str:
    """Says in words whether a finding holds for every strategy with which it was measured again (the panel).

    It gives "" if there is nothing to compare.
    """
    if len(panel.leading) < 2 or not (known := _known(panel)):
        return ""
    parts = _comparison(panel, known, has_verdict) if len(known) > 1 else []
    if missing := [name for name in panel.leading if name not in known]:
        parts.append(f"There is no figure for {listed(missing)}.")
    return " ".join(filter(None, parts)) + _unfinished(panel)


def with_panel(text: str, panel: Panel) -> str:
    """Gives `text`, which states a finding, followed by any sentence on whether it holds for the panel's strategies."""
    return " ".join(filter(None, [text, panel_sentence(panel)]))


def with_panels(texts: Mapping[str, str], panels: Mapping[str, Panel]) -> list[str]:
    """Gives a line for the finding on each set of rules. A verdict that several of them share is given once, last."""
    sharing: dict[str, list[str]] = {}
    for name, panel in panels.items():
        if len(known := _known(panel)) > 1:
            sharing.setdefault(_verdict(panel, [*known.values()]), []).append(name)
    shared = {verdict: names for verdict, names in sharing.items() if len(names) > 1}
    told_later = {name for names in shared.values() for name in names}
    lines = [
        f"{name}: {text} {panel_sentence(panels[name], name not in told_later)}".strip() for name, text in texts.items()
    ]
    return [*lines, *(f"Under {listed(names)}, that figure {verdict}." for verdict, names in shared.items())]


def panel_table(panel: Panel, figures_of: Callable[[Finding], Sequence[Figure]]) -> Page:
    """Gives a table of a finding's figures, as `figures_of` picks them, with a column for each strategy of the panel.

    If some strategy lacks one of those figures, the table instead has a row with each strategy's chief figure.
    """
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
