"""The view of the command `count`, and the page that lists the columns which a condition may use."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby

import numpy as np

from simsorry.core.phrases import counted, listed
from simsorry.core.ruleset import Ruleset
from simsorry.core.setting_text import settings_text, value_text
from simsorry.games.columns import COLUMNS
from simsorry.move_counts.conditions import FUNCTIONS
from simsorry.move_counts.counts import Count, CountedCell, Frequency, Instance, leading_measure
from simsorry.render.drawing import Axes, Plot, bars, draw_intervals, legend, literal, style, tidy
from simsorry.render.view import View
from simsorry.runs.move_table import columns_under
from simsorry.stats.figures import Heading, largest
from simsorry.stats.frequencies import LABELS, Measure
from simsorry.stats.intervals import Estimate
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.cells import pace_note
from simsorry.wording.count_words import count_text, told, value_label
from simsorry.wording.json_forms import Json

EXAMPLES = (
    """simsorry count "minutes > 60" --vary players=2..4""",
    """simsorry count "action = 'pass'" --given "card = 'sorry'\"""",
    """simsorry count "bumped > 0" --by card --strategy expert""",
    """simsorry count mover_wins --given "own_turn = 20" --by rank""",
)
_MOST_ROWS_SHOWN, _MOST_ROWS_DRAWN = 60, 16


def _column_names(rules: Ruleset | None) -> list[str]:
    """Gives the columns that a condition can use under the rules, or the columns of all games if there are none."""
    usable = columns_under(rules) if rules else COLUMNS
    return [name for name in COLUMNS if name in usable]


def columns_json(rules: Ruleset | None) -> Json:
    columns = [
        {"name": name, "type": COLUMNS[name].type, "holds": COLUMNS[name].holds} for name in _column_names(rules)
    ]
    return {"columns": columns, "functions": list(FUNCTIONS), "examples": list(EXAMPLES)}


def columns_page(rules: Ruleset | None) -> Page:
    alike = groupby(_column_names(rules), lambda name: COLUMNS[name].holds)
    rows = [[", ".join(names), holds] for holds, names in alike]
    whose = rules.name if rules else "all games together; add --rules to see those of one game"
    return [
        Line("A condition is a SQL expression on one move: a card played or passed, a die, or a stop."),
        Line(f"These are the columns of {whose}."),
        Table(["column", "holds"], rows, 2),
        Line(f"A condition may use AND, OR, NOT, comparisons, IN, BETWEEN, CASE, arithmetic, and {listed(FUNCTIONS)}."),
        Line("Examples, on classic", "heading"),
        *(Line(example, "verbatim") for example in EXAMPLES),
    ]


def _figures_json(found: Frequency) -> Json:
    totals = {"games": "games", "matches": "matches", "moves": "rows_given", "games_given": "games_given"}
    data: Json = {key: found.sums.total(series) for key, series in totals.items()}
    data |= {measure: found.of(measure) for measure in LABELS}
    return data | {"mover_wins_games": found.sums.total("judged"), "unfinished_share": found.of("unfinished")}


def _example_json(found: Instance | None) -> Json | None:
    if not found:
        return None
    return {"game": found.game, "turn": found.turn, "step": found.step, "command": found.command, "words": found.words}


def _frequency_json(found: Frequency) -> Json:
    return _figures_json(found) | {"example": _example_json(found.example)}


def _draw_curves(ax: Axes, series: Mapping[str, Mapping[float, Estimate]], x: str, y: str) -> None:
    handles = {}
    for at, (name, found) in enumerate(series.items()):
        (value, (below, above)), colour = bars(found.values(), 100), style(at)["color"]
        [handles[name]] = ax.plot(np.array(list(found)), value, color=colour)
        ax.fill_between(np.array(list(found)), value - below, value + above, color=colour, alpha=0.2, linewidth=0)
    ax.set_ylim(bottom=0)
    tidy(ax, x=x, y=f"{y}, per cent (bands: 95% intervals)", grid="y")
    legend(ax, handles)


class CountView(View[Count]):
    command = "count"
    plot_columns = 1

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def _is_varied(self) -> bool:
        return len(self.result.cells) > 1

    @property
    def _measure(self) -> Measure:
        """Gives the statistic of the counted event that leads each row of the table, and that the plot draws."""
        return leading_measure(self.result.query, grouped=bool(self.result.query.by))

    def subtitle(self) -> str:
        count = self.result
        return (
            f"{counted(sum(cell.whole.games for cell in count.cells))} of {listed(count.strategies)}, seed {count.seed}"
        )

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [cell.whole.of("unfinished") for cell in self.result.cells]

    def _cell_json(self, cell: CountedCell) -> Json:
        groups = [{"value": value} | _frequency_json(found) for value, found in cell.groups.items()]
        return _frequency_json(cell.whole) | ({"groups": groups} if self.result.query.by else {})

    def _pace_json(self) -> Json:
        """Gives the JSON of the assumed speed of play: `pace`, in seconds a turn, and `seconds_per_card`.

        If the speed is set in seconds a card, `pace` is worked out from the mean cards a turn in the games that were
        played.
        """
        count = self.result
        seconds, column = count.query.pace.under(count.heading.rule_sets[0])
        if column == "turns":
            return {"pace": seconds, "seconds_per_card": None}
        cards_a_turn = sum(cell.cards for cell in count.cells) / sum(cell.turns for cell in count.cells)
        return {"pace": seconds * cards_a_turn, "seconds_per_card": seconds}

    def keys(self) -> Json:
        count, query = self.result, self.result.query
        data: Json = {"where": query.where.text, "given": query.given and query.given.text}
        data |= {"by": query.by and query.by.text, "answer": count_text(count)} | self._pace_json()
        return data | {"seed": count.seed, "strategies": list(count.strategies)} | self.estimates()

    def estimates(self) -> Json:
        """Gives the part of the JSON that holds the figures, without the question and the answer in words."""
        count = self.result
        data: Json = {}
        if not self._is_varied:
            data |= self._cell_json(count.cells[0])
        else:
            data |= {key: sum(cell.whole.sums.total(key) for cell in count.cells) for key in ("games", "matches")}
            data["unfinished_share"] = largest(self.unfinished_shares())
        if count.cells[0].set:
            data["cells"] = [{"set": dict(cell.set)} | self._cell_json(cell) for cell in count.cells]
        return data

    def _each(self) -> list[tuple[CountedCell, Json, Frequency]]:
        """Gives, for each row of the table, its set of rules (cell), its group, and how often the event happened.

        The group is `{"value": ...}` with a value of `--by`, or is empty without `--by`.
        """
        by = self.result.query.by
        return [
            (cell, value, found)
            for cell in self.result.cells
            for value, found in ([({"value": v}, f) for v, f in cell.groups.items()] if by else [({}, cell.whole)])
        ]

    def rows(self) -> list[Json]:
        return [dict(cell.set) | value | _figures_json(found) for cell, value, found in self._each()]

    def _table(self) -> Page:
        query, lead = self.result.query, self._measure
        of_moves = not (query.where.is_of_the_game or query.where.columns == {"mover_wins"})
        second: list[Measure] = ["per_game"] if of_moves else []
        if of_moves and not (self._is_varied or query.tells_the_winner):
            second = ["mover_wins"]
        series, noun = {"share": ("rows_given", "moves"), "share_of_games": ("games_given", "games")}.get(
            lead, ("games", "games")
        )
        varied = list(self.result.cells[0].set) if self._is_varied else []
        names = [key.removeprefix("cards.").replace(".", " ") for key in varied]
        if query.by:
            names.append(query.by.text)
        each = self._each()
        rows = [
            [value_text(cell.set[key]) for key in varied]
            + [*map(value_label, value.values()), f"{found.sums.total(series):,}"]
            + [told(found, measure) if found.of(measure).is_known else "-" for measure in (lead, *second)]
            for cell, value, found in each[:_MOST_ROWS_SHOWN]
        ]
        page: Page = [Table([*names, noun, *(LABELS[measure] for measure in (lead, *second))], rows, len(names))]
        if second == ["mover_wins"]:
            page.append(Line("Winning goes with the event, and need not come from it.", "note"))
        if len(each) > len(rows):
            page.append(Line(f"{len(each) - len(rows):,} more rows are in --json and --plot.", "warning"))
        return page

    def _example(self) -> Page:
        """Describes the first move or game that met the condition, with the command that shows it if there is one."""
        for cell in self.result.cells:
            if found := cell.whole.example:
                within = f"with {settings_text(cell.set)} " if self._is_varied else ""
                turn = "" if self.result.query.is_about_the_ending and found.command else f", turn {found.turn}"
                text = f"For example, {within}in game {found.game}{turn}, {found.words}."
                return [Line(f"{text} To see it:"), Line(found.command, "verbatim")] if found.command else [Line(text)]
        return []

    def answer(self) -> Page:
        has_table = self._is_varied or self.result.cells[0].groups
        return [Line(count_text(self.result)), *(self._table() if has_table else []), *self._example()]

    @property
    def question(self) -> str:
        query = self.result.query
        return query.where.text + (f", given {query.given.text}" if query.given else "")

    def body(self) -> Page:
        return [Line(self.question, "heading"), *self.answer()]

    def notes(self) -> Page:
        if "minutes" not in self.result.query.columns:
            return super().notes()
        pace = self.result.query.pace
        page: Page = [pace_note(pace.in_words(self.result.heading.rule_sets[0]))]
        if pace.playtests:
            text = "The intervals of a count leave out the pace's own error; give --pace each of its ends to see that."
            page.append(Line(text, "warning"))
        return [*page, *super().notes()]

    def _draw(self, ax: Axes, measure: Measure) -> None:
        query = self.result.query
        series: dict[str, dict] = {}
        for cell, value, found in self._each():
            label = settings_text(cell.set)
            name, row = (label, value["value"]) if value else ("", label or "all games")
            series.setdefault(name, {})[row] = found.of(measure)
        rows = {row for found in series.values() for row in found}
        if query.by and len(rows) > _MOST_ROWS_DRAWN and all(isinstance(row, int | float | None) for row in rows):
            curves = {name: {x: y for x, y in found.items() if x is not None} for name, found in series.items()}
            _draw_curves(ax, curves, query.by.text, LABELS[measure])
        else:
            labelled = {name: {value_label(row): y for row, y in found.items()} for name, found in series.items()}
            draw_intervals(ax, labelled, "share")
            tidy(
                ax,
                x=f"{LABELS[measure]}, per cent (bars: 95% intervals)",
                y=query.by.text if query.by else "",
                grid="x",
            )
        ax.set_title(literal(self.question, 80), fontsize=10, loc="left")

    def plots(self) -> dict[str, Plot]:
        return {"count": partial(self._draw, measure=self._measure)}
