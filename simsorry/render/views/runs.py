"""The views of the commands `run`, `compare` and `sweep`."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text
from simsorry.render.drawing import Plot
from simsorry.render.view import View
from simsorry.render.views.run_json import outcome_json, pair_json, seat_json, standing_json
from simsorry.render.views.run_plots import by_seat, by_strategy, cell_plots, grid_plots
from simsorry.render.views.run_tables import (
    ROTATING,
    comparison_tables,
    counted_lines,
    run_tables,
    sweep_tables,
    unfinished_warnings,
)
from simsorry.render.views.verdicts import cell_verdict, has_a_clear_best, things_played, verdict
from simsorry.stats.figures import Figure, Heading
from simsorry.stats.intervals import Estimate
from simsorry.stats.minutes import minutes_of
from simsorry.stats.outcomes import Comparison, Outcome, Precision, SingleRun, Summary, Sweep, SweptCell
from simsorry.wording.blocks import Line, Page
from simsorry.wording.caveats import few_deals_warnings, qualified, unrated_sentence
from simsorry.wording.cells import pace_note, unsettled
from simsorry.wording.json_forms import Json, effect_json, heading_json
from simsorry.wording.numbers import INTERVALS, about, shown_as, told

Games = TypeVar("Games", bound=Summary)


def _precision_note(precision: Precision) -> Line:
    points = f"{precision.wanted * 100:g}"
    known = "are known" if precision.reached else "are not yet known, at the cap on games,"
    text = f"Win rates {known} to within {points} {'point' if points == '1' else 'points'}."
    return Line(text, "note" if precision.reached else "warning")


def _left_out_note(fault: str, names: list[str]) -> Line:
    some = ", ".join(names[:8])
    if len(names) > 8:
        some += f" and {len(names) - 8:,} more"
    return Line(f"Left out as {fault}: {some}. Repeat the command that made the run to play them.", "warning")


class SummaryView(View[Games]):
    """The base of the views of a run, which holds what `run`, `compare` and `sweep` have in common."""

    @abstractmethod
    def main_finding(self) -> str:
        """Gives the chief result of the run in a sentence or two."""

    def finding(self) -> str:
        """Gives what a report says of the run: its chief result, and a warning if it has too few deals."""
        return " ".join([self.main_finding(), *self._few_deals()])

    def _few_deals(self) -> list[str]:
        outcomes = self.result.outcomes
        return few_deals_warnings(((each.games, each.deals) for each in outcomes), things_played(outcomes[0]))

    def warnings(self) -> list[str]:
        return self._few_deals()

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def out(self) -> str | None:
        return self.result.source.out

    def subtitle(self) -> str:
        counts = sorted({each.games for each in self.result.outcomes})
        games = counted(counts[-1], things_played(self.result.outcomes[0]))
        if len(counts) > 1:
            games = f"{counts[0]:,} to {games}"
        return f"{games}{' a cell' if self.result.is_grid else ''}, seed {self.result.seed}"

    def notes(self) -> Page:
        source, precision = self.result.source, self.result.precision
        page: Page = [_precision_note(precision)] if precision else []
        page += [Line(text, "warning") for text in self.warnings()]
        faults = {"damaged": source.health.damaged, "missing": source.health.missing} if source.health else {}
        page += [_left_out_note(fault, names) for fault, names in faults.items() if names]
        rate = source.games_per_second
        speed = f" Played {f'{rate:,.0f}' if rate >= 10 else about(rate)} a second." if rate else ""
        paces = dict.fromkeys(self.result.pace.in_words(each.rules) for each in self.result.outcomes)
        return [*page, pace_note(listed(paces, "or")), Line(INTERVALS + speed, "note")]

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [each.unfinished_share for each in self.result.outcomes]

    def length_figures(self) -> list[Figure]:
        return [
            Figure(settings_text(each.set) or "length", "turns", each.turns, each.games, each.basis)
            for each in self.result.outcomes
        ]

    def _where(self) -> Json:
        source = self.result.source
        return {"out": source.out} | ({} if source.health else {"games_per_second": source.games_per_second})

    def _cell(self, outcome: Outcome, **more: object) -> Json:
        return {"set": outcome.set} | outcome_json(outcome, self.result) | more | self._where()

    def _whole(self, keys: Json) -> Json:
        """Gives the JSON `keys` with the facts about the whole run added, such as its rules, seed and warnings."""
        precision, health = self.result.precision, self.result.source.health
        keys = {key: value for key, value in keys.items() if key != "set"} | heading_json(self.heading)
        if precision:
            keys["precision"] = {"wanted": precision.wanted, "reached": precision.reached}
        keys |= {"seed": self.result.seed, "warnings": self.warnings()} | self._where()
        return keys | (
            {"complete": health.complete, "damaged": health.damaged, "missing": health.missing} if health else {}
        )

    def _rows_in(self, outcome: Outcome, rows: Iterable[Json]) -> list[Json]:
        """Gives `rows` with columns added from `outcome`: its varied settings, games, length and unfinished games."""
        cell = {f"set_{key}": value for key, value in outcome.set.items()} | {"games": outcome.games}
        of_a_game = {"turns": outcome.turns, "unfinished": outcome.unfinished}
        return [cell | row | of_a_game | {"minutes": minutes_of(outcome, self.result.pace)} for row in rows]


class RunView(SummaryView[SingleRun]):
    command = "run"

    def keys(self) -> Json:
        return self._whole(outcome_json(self.result.outcome, self.result))

    def body(self) -> Page:
        outcomes, tables = self.result.outcomes, run_tables(self.result.outcome, self.result.pace)
        return [*unfinished_warnings(outcomes), *tables, *counted_lines(outcomes)]

    def rows(self) -> list[Json]:
        outcome = self.result.outcome
        return self._rows_in(
            outcome, map(standing_json, outcome.strategies) if outcome.is_rotating else map(seat_json, outcome.seats)
        )

    def plots(self) -> dict[str, Plot]:
        outcome = self.result.outcome
        return cell_plots(outcome, (by_strategy if outcome.is_rotating else by_seat)(outcome))

    def main_finding(self) -> str:
        outcome = self.result.outcome
        best = max(outcome.seats, key=lambda seat: seat.wins)
        text = (
            f"{best.colour} ({best.strategy or ROTATING}) wins {shown_as(best.win_rate, 'share')} of "
            f"{outcome.games:,}, and a game lasts {shown_as(outcome.turns, 'turns')}."
        )
        return qualified(lambda: text, [outcome.basis])


class ComparisonView(SummaryView[Comparison]):
    command = "compare"

    def keys(self) -> Json:
        result = self.result
        cells = [
            self._cell(
                cell.outcome, pairs=[*map(pair_json, cell.pairs)], against=result.against, verdict=cell_verdict(cell)
            )
            for cell in result.cells
        ]
        return self._whole(cells[0] | ({"cells": cells, "verdict": verdict(result)} if result.is_grid else {}))

    def body(self) -> Page:
        result = self.result
        page: Page = [Line(f"Each plays alone against {result.against}.")] if result.against else []
        page += [*unfinished_warnings(result.outcomes), *comparison_tables(result), Line(verdict(result), "title")]
        page += counted_lines(result.outcomes)
        # The verdict on a single cell without a clear best already says how many games would settle it.
        if result.is_grid or has_a_clear_best(result.cells[0]):
            page += unsettled((pair.difference for cell in result.cells for pair in cell.pairs), "win rate")
        return page

    def rows(self) -> list[Json]:
        return [
            row for each in self.result.outcomes for row in self._rows_in(each, map(standing_json, each.strategies))
        ]

    def plots(self) -> dict[str, Plot]:
        if self.result.is_grid:
            return grid_plots(self.result.outcomes, of_strategies=True)
        [cell] = self.result.cells
        return cell_plots(cell.outcome, by_strategy(cell.outcome), cell.pairs)

    def main_finding(self) -> str:
        return verdict(self.result)

    def warnings(self) -> list[str]:
        unrated = [(cell.outcome.set, unrated_sentence(cell.unrated)) for cell in self.result.cells if cell.unrated]
        return super().warnings() + [f"{settings_text(own)}: {text}" if own else text for own, text in unrated]


def _sweep_row(cell: SweptCell) -> Json:
    row: Json = {f"win_rate_{at}": seat.win_rate for at, seat in enumerate(cell.outcome.seats)}
    if len(cell.outcome.strategies) > 1:
        row |= {f"win_rate_of_{found.name}": found.win_rate for found in cell.outcome.strategies}
    row |= {f"mean_place_{at}": seat.mean_place for at, seat in enumerate(cell.outcome.seats) if seat.mean_place}
    for effect in cell.differences:
        name = f"change_in_{effect.label.replace(' ', '_')}"
        row |= {name: effect.difference.estimate, f"{name}_shown": effect.difference.is_clear}
    return row


class SweepView(SummaryView[Sweep]):
    command = "sweep"

    def keys(self) -> Json:
        cells = [
            self._cell(
                cell.outcome,
                differences=[*map(effect_json, cell.differences)],
                edges=[seat.edge for seat in cell.outcome.seats],
            )
            for cell in self.result.cells
        ]
        return self._whole({"games": self.result.outcomes[0].games, "cells": cells})

    def body(self) -> Page:
        outcomes = self.result.outcomes
        return [*unfinished_warnings(outcomes), *sweep_tables(self.result), *counted_lines(outcomes)]

    def rows(self) -> list[Json]:
        return [row for cell in self.result.cells for row in self._rows_in(cell.outcome, [_sweep_row(cell)])]

    def plots(self) -> dict[str, Plot]:
        return grid_plots(self.result.outcomes, of_strategies=len(self.result.outcomes[0].strategies) > 1)

    def main_finding(self) -> str:
        figures = self.length_figures()
        ends = (pick(figures, key=lambda found: found.estimate.value) for pick in (min, max))
        text = "Games run from " + " to ".join(f"{told(end)} with {end.label}" for end in ends) + "."
        return qualified(lambda: text, [figure.basis for figure in figures])


SUMMARY_VIEWS: dict[type, type[SummaryView[Any]]] = {SingleRun: RunView, Comparison: ComparisonView, Sweep: SweepView}
