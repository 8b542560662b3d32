"""The chapters of a report's document, each a list of blocks with its sentences, charts and tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from simsorry.answers.balance import BalanceReport
from simsorry.core.vocabulary import vocabulary_for
from simsorry.render.canvas import canvas, plain_text
from simsorry.render.drawing import draw_intervals
from simsorry.render.panel_words import panel_table
from simsorry.render.rules_page import rules_page
from simsorry.render.scorecard_words import limits_rows
from simsorry.render.views.reports import BalanceReportView, SavedReportView, WordedSection, figures_of
from simsorry.render.views.run_plots import draw_landings, draw_lengths
from simsorry.stats.figures import Figure, Unit
from simsorry.stats.intervals import Estimate
from simsorry.stats.outcomes import Outcome
from simsorry.wording.blocks import Line, Page, Picture, Table
from simsorry.wording.caveats import caption, shares_of
from simsorry.wording.cells import TRADEMARKS, figure_table, games_cell, label_with_unit, open_note, short_cell
from simsorry.wording.numbers import rules_text

LIMITS_TITLE = "The limits of the verdicts"
CURES_TITLE = "To look for a cure"
_OWN = "these rules"
_WIDTH = 6.0  # A chart is so many inches wide, which keeps its text legible on a phone.
_JUDGING = (
    "Between good and poor lies mixed. A verdict is that of the player who comes off worst, and a fault counts only "
    "if its whole interval is past the limit. Where the games neither show a fault nor rule out poor, it is unknown, "
    "as is a verdict on who wins when over 5% of games do not finish. "
    "The limits are simsorry's own, for a family game; they are not measured from people."
)
_OWN_GOALS = "A goal that was given takes the place of the limit of good, and the limit of poor moves in proportion."
# These are templates, which are filled in with the words of the rules.
_DEFINITIONS = (
    "Brackets and \u00b1 hold 95% intervals. Those of a family of differences hold together; "
    "a difference is too close to call when its interval includes zero.",
    "A turn is one player's go, extra {cards} included.",
    "An unfinished game counts in lengths and counts up to max_turns, and is left out of what needs a winner.",
    "A fair share is one over the number of players or teams. A seat's gap is its share of the wins less that.",
    "Skill is (w - f) / (1 - f), where w is the stronger player's share of the wins and f its fair share. "
    "Depth is the same for one fitted player among casual ones. Its interval is that of the games alone, and a longer "
    "fit would find more: the short fit of a quick report can be some hundredths too low.",
    "casual is a model of family play, with slips, and is not measured from people. greedy takes the move that gains "
    "most on the others right now; fitted is tuned for these rules, and expert for the edition; random takes any.",
    "A finding depends on how people play if two players give it opposite signs, or values more than a tenth apart, "
    "beyond their intervals.",
    TRADEMARKS,
)


@dataclass
class Chapter:
    """A part of a report under one heading, in a form that both HTML and Markdown are written from."""

    title: str
    blocks: Page
    findings: Sequence[str] = field(default_factory=list)  # A report on saved results opens with a list of these.


def _series(section: WordedSection, report: BalanceReport) -> dict[str, list[Figure]]:
    """Gives the lists of figures (labelled estimates) that the chart of a report's section compares, by legend name.

    There is a list for each set of rules if the report has several, or one each for a variant and its edition, or else
    one for each strategy with which the figures were measured.
    """
    main, *others = section.figures.values()
    panel, *_ = section.panels.values()
    if others or (len(report.rule_sets) > 1 and not section.is_difference):
        return section.figures
    if report.base and section.base:
        return {_OWN: main, report.base.rules.name: section.base}
    return {report.cast.equal: main} | panel.side_by_side(figures_of)


def _chart(section: WordedSection, report: BalanceReport) -> Page:
    """Draws the figures (labelled estimates) of a report's section with their intervals, in one plot for each unit.

    A unit with only one estimate gets no plot.
    """
    series, runs = _series(section, report), report.outcomes
    by_axis = dict[tuple[Unit, str], dict[str, dict[str, Estimate]]]()
    for name, figures in series.items():
        for found in figures:
            on_axis = by_axis.setdefault((found.unit, found.axis), {each: {} for each in series})
            on_axis[name][found.label] = found.estimate
    dots = {key: sum(map(len, own.values())) for key, own in by_axis.items()}
    heights = {key: 0.75 + (0.3 if len(series) == 1 else 0.14) * count for key, count in dots.items() if count > 1}
    if not heights:
        return []
    every = [found for figures in series.values() for found in figures]
    counts = sorted({found.games for found in every})
    games = f"{counts[0]:,} to {counts[-1]:,}" if len(counts) > 1 else f"{counts[0]:,}"
    subject = rules_text(next(iter(runs.values())).rules) if len(runs) == 1 else f"{len(runs)} rule sets"
    assumed = [f"some facts of {name} (see Assumptions)" for name, run in runs.items() if run.rules.assumed]
    warning = caption(shares_of(found.basis for found in every))
    figure = canvas(_WIDTH, sum(heights.values()) + 0.8, f"{section.title}: {subject}; {games} games", assumed, warning)
    axes = figure.subplots(len(heights), squeeze=False, height_ratios=[*heights.values()]).flat
    for (unit, axis), ax in zip(heights, axes, strict=True):
        draw_intervals(ax, by_axis[unit, axis], unit, 0 if unit == "points" or section.is_difference else None, axis)
    return [Picture(figure, section.title)]


def _on_shared_axes(draw: Callable[..., None], runs: Sequence[Outcome], height: float, label: str) -> Page:
    """Gives a picture of each run, made by calling `draw`, with all to the same scale so that they can be compared."""
    pictures: Page = []
    for run in runs:
        title = f"{rules_text(run.rules)}: {run.games:,} games"
        figure = canvas(_WIDTH, height, title, run.rules.assumed, caption([run.unfinished_share]))
        draw(run, figure.subplots(), among=runs)
        pictures.append(Picture(figure, label))
    return pictures


def _runs(report: BalanceReport) -> list[Outcome]:
    """Gives the results of the report's games in which every seat plays alike, one for each set of rules.

    If the rules are a variant of an edition, the result for the unchanged edition comes last.
    """
    return [*report.outcomes.values(), *([report.base] if report.base else [])]


def _beside_the_base(figures: Sequence[Figure], base: Sequence[Figure], edition: str) -> Table:
    """Gives a table of the `figures` of changed rules beside `base`, the same figures for the unchanged `edition`.

    A dash marks a figure that the edition lacks.
    """
    theirs = {each.label: each for each in base}
    rows = []
    for own in figures:
        other = theirs.get(own.label)
        games = "; ".join(dict.fromkeys(map(games_cell, [own, other] if other else [own])))
        rows.append([label_with_unit(own), short_cell(own), short_cell(other) if other else "-", games])
    return Table(["figure", _OWN, edition, "games"], rows)


def _tables(section: WordedSection, report: BalanceReport) -> Page:
    """Gives the tables of figures for one section of a report.

    Several sets of rules share one table. Otherwise a table of the main figures is followed by one that repeats them
    for each strategy of the panel.
    """
    if len(report.rule_sets) > 1 and not section.is_difference:
        tables = {rules: figure_table(figures) for rules, figures in section.figures.items()}
        rows = [["" if at else rules, *row] for rules, each in tables.items() for at, row in enumerate(each.rows)]
        return [Table(["rules", *next(iter(tables.values())).headers], rows, 2)]
    [figures], [panel] = section.figures.values(), section.panels.values()
    if not (report.base and section.base):
        return [figure_table(figures), *panel_table(panel, figures_of)]
    page = [_beside_the_base(figures, section.base, report.base.rules.name), *panel_table(panel, figures_of)]
    return page + [note for note in open_note([*figures, *section.base]) if note not in page]


def _chapter(section: WordedSection, report: BalanceReport) -> Chapter:
    if section.is_length and len(report.rule_sets) <= 2:
        pictures = _on_shared_axes(draw_lengths, _runs(report), 3.4, "The length of games")
    else:
        pictures = _chart(section, report)
    sentences = [Line(text, "item" if len(section.findings) > 1 else "plain") for text in section.findings]
    return Chapter(section.title, [*sentences, Line(section.note, "note"), *pictures, *_tables(section, report)])


def _rules_tested(report: BalanceReport) -> Chapter:
    page: Page = []
    for name, rules in zip(report.outcomes, report.rule_sets, strict=True):
        if len(report.rule_sets) > 1:
            page.append(Line(name, "title"))
        page += rules_page(rules)
    note = Line(f"Unless a finding names other players, {report.cast.equal} plays every seat.", "note")
    return Chapter("The rules tested", [*page, note])


@plain_text()
def balance_chapters(view: BalanceReportView) -> list[Chapter]:
    """Gives the chapters of a report on rules: the rules, each topic, the board, and the limits of the verdicts."""
    report, sections = view.result, view.sections()
    maps = _on_shared_axes(draw_landings, [run for run in _runs(report) if run.detail], 5.4, "A heat map of the board")
    chapters = [_rules_tested(report), *(_chapter(section, report) for section in sections)]
    if maps:
        has_slides = any(run.has("slides") for run in _runs(report))
        slides = ", before any slide. A dot marks where a slide begins" if has_slides else ""
        chapters.append(Chapter("The board", [Line(f"How often a move ended on each square{slides}.", "note"), *maps]))
    limits = Table(["topic", "measure", "good", "poor"], limits_rows(next(iter(report.scorecards.values())).limits), 2)
    own = [Line(_OWN_GOALS)] if report.goal_table.are_own else []
    return [*chapters, Chapter(LIMITS_TITLE, [limits, Line(_JUDGING), *own])]


def saved_chapters(view: SavedReportView) -> list[Chapter]:
    """Gives a chapter for each saved run, with its plots and its summary."""
    return [
        Chapter(
            run.title(),
            [Picture(run.figure(narrow=True), run.title()), *run.body(), *run.footnotes()],
            section.findings,
        )
        for run, section in zip(view.views(), view.sections(), strict=True)
    ]


def closing_chapters(assumed: list[str], repeat: str, noun: str, searches: Mapping[str, str | None]) -> list[Chapter]:
    """Gives the chapters that end every report: its assumptions, its definitions, and how to make it again.

    `assumed` lists the unconfirmed facts about the rules, `repeat` is the command that makes the report, and `noun` is
    the rules' word for a card, such as "roll". `searches` has, by the name of the rules, any command that looks for a
    cure for their worst fault.
    """
    facts: Page = [Line(fact, "item") for fact in assumed] or [Line("These results rest on no assumed fact.")]
    cures: Page = []
    for name, search in searches.items():
        cures += [Line(f"For the worst fault of {name}:"), Line(search, "verbatim")] if search else []
    vocabulary = vocabulary_for(noun)
    return [
        Chapter("Assumptions", facts),
        Chapter("Definitions", [Line(vocabulary.fill(text), "item") for text in _DEFINITIONS]),
        *([Chapter(CURES_TITLE, cures)] if cures else []),
        Chapter("To make this report again", [Line(repeat, "verbatim")]),
    ]
