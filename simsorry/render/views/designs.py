"""The view of the command `design`, which searches for rules that meet the user's goals."""

from collections.abc import Sequence

import numpy as np

from simsorry.core.phrases import counted, listed
from simsorry.core.setting_text import settings_text, value_text
from simsorry.render.drawing import Axes, Plot, axis_label, bars, legend, style, tidy
from simsorry.render.view import View
from simsorry.stats.figures import Heading, largest
from simsorry.stats.intervals import Estimate
from simsorry.studies.design_requests import SEATING_KEYS, is_copies
from simsorry.studies.designing import Cells, Design, Finalist
from simsorry.studies.goals import Goal, Measurement
from simsorry.studies.metrics import metric_named
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.caveats import qualified, shares_of
from simsorry.wording.cells import pace_note
from simsorry.wording.json_forms import Json
from simsorry.wording.numbers import UNITS, heading_text, plus_minus, shown_as


def _deck_of(finalist: Finalist) -> dict[str, int]:
    return {card.name: card.copies for card in finalist.found.rules.deck}


def _finalist_text(finalist: Finalist) -> str:
    settings = [settings_text({key: value}) for key, value in finalist.set.items() if not is_copies(key)]
    return " ".join([*(f"{card}x{copies}" for card, copies in _deck_of(finalist).items()), *settings])


def _over(cells: Cells, name: str) -> str:
    """Gives the label of the metric `name` with its value, or with its range if the measurements in `cells` differ."""
    metric, found = metric_named(name), sorted((each.values[name] for each in cells), key=lambda each: each.value)
    low, high = (shown_as(each, metric.unit) for each in (found[0], found[-1]))
    return f"{metric.label} {low}" if low == high else f"{metric.label} from {low} to {high}"


def _own_cell(measured: Measurement, name: str, is_first: bool) -> str:
    """Gives the text for the metric `name` in one strategy's row of a table. `is_first` is true in the top row.

    Skill and depth are measured with strategies of their own, so they are left blank in the other rows.
    """
    metric = metric_named(name)
    return plus_minus(measured.values[name], metric.unit) if is_first or metric.seating == "equals" else ""


class DesignView(View[Design]):
    command = "design"

    @property
    def _best(self) -> Finalist:
        return self.result.finalists[0]

    @property
    def _has_grid(self) -> bool:
        """Says whether `--at` was given, so that candidate rules were measured under further settings."""
        return bool(self.result.request.cells[0])

    @property
    def heading(self) -> Heading:
        return Heading([self._best.baseline.rules], list(self.result.request.cells[0]))

    def rules_words(self) -> str:
        cells = self.result.request.cells
        values = {key: listed(dict.fromkeys(value_text(cell[key]) for cell in cells)) for key in cells[0]}
        at = [f"{text} {key}" if key in ("players", "pawns") else f"{key} {text}" for key, text in values.items()]
        return ", ".join([heading_text(self.heading), *(f"at {text}" for text in at)])

    @property
    def out(self) -> str:
        return self.result.out

    def subtitle(self) -> str:
        return f"{counted(self.result.games)}{' a cell' if self._has_grid else ''}, seed {self.result.seed}"

    def notes(self) -> Page:
        request = self.result.request
        if not any("minutes" in metric for metric in request.metrics):
            return super().notes()
        return [pace_note(request.pace.in_words(request.rules)), *super().notes()]

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [largest(shares_of(self.result.bases))]

    def _missed(self, goal: Goal, cells: Cells) -> str:
        """Says in words that a goal is missed or too close to call, and under which settings, or gives "" if it is met.

        `cells` holds a measurement for each combination of the settings of `--at`.
        """
        failing = [
            (cell, each) for cell, each in zip(self.result.request.cells, cells, strict=True) if not goal.is_met(each)
        ]
        is_close = all(goal.is_too_close_to_call(each) for _, each in failing)
        where = f" with {listed(settings_text(cell) for cell, _ in failing)}" if self._has_grid else ""
        return f"{goal.text} is {'too close to call' if is_close else 'missed'}{where}" if failing else ""

    def _misses(self, cells: Cells) -> str:
        return "; ".join(filter(None, (self._missed(goal, cells) for goal in self.result.request.goals)))

    def _sentence(self) -> str:
        design, best = self.result, self._best
        reached = listed(_over(best.found.cells, name) for name in design.request.metrics)
        deck = "die" if self.heading.noun == "roll" else "deck"
        if not design.request.goals:
            opening = f"The best {deck} is found"
        elif best.meets_goals:
            opening = f"The best {deck} meets the goals{' in every cell' if self._has_grid else ''}"
        else:
            opening = "No candidate meets all the goals. This is the nearest"
        text = f"{opening}: on {counted(design.games, 'fresh games')} it has {reached}."
        return text if best.meets_goals else f"{text} Of the goals, {self._misses(best.found.cells)}."

    def _panel_sentence(self) -> str:
        """Says in words whether the result for the best rules holds for every strategy of the panel.

        The panel is the strategies with which those rules were measured again. Without one, the text is empty.
        """
        design, panel = self.result, self._best.found.panel
        if not panel:
            return ""
        if design.request.goals:
            met = self._best.meets_goals_for
            misses = {name: self._misses(cells) for name, cells in panel.items()}
            if len(met) == len(panel):
                return f"The goals are met for everyone: {listed(panel)}."
            opening = f"It depends on how people play: the goals are met for {listed(met)}." if met else ""
            return " ".join([opening, *(f"For {name}, {text}." for name, text in misses.items() if text)]).strip()
        verdict = "This holds for everyone" if design.holds else "This depends on how people play"
        every = [cell for cells in panel.values() for cell in cells]
        return f"{verdict}: over {listed(panel)} it has {_over(every, design.request.metrics[0])}."

    def _answer(self) -> list[str]:
        texts = [qualified(self._sentence, self.result.bases), self._panel_sentence()]
        return list(filter(None, texts))

    def _measured_json(self, cells: Cells, baseline: Cells) -> Json:
        request = self.result.request
        each = [
            {"set": cell, "metrics": own.values, "baseline": given.values, "meets_goals": request.are_met([own])}
            for cell, own, given in zip(request.cells, cells, baseline, strict=True)
        ]
        return {"metrics": cells[request.usual_cell].values, "meets_goals": request.are_met(cells), "cells": each}

    def _finalist_json(self, finalist: Finalist) -> Json:
        found, baseline = finalist.found, finalist.baseline
        return {
            "set": finalist.set,
            "deck": _deck_of(finalist),
            **self._measured_json(found.cells, baseline.cells),
            "meets_goals_for": finalist.meets_goals_for,
            "panel": {name: self._measured_json(cells, baseline.panel[name]) for name, cells in found.panel.items()},
        }

    def keys(self) -> Json:
        design, finalists = self.result, list(map(self._finalist_json, self.result.finalists))
        return {
            "answer": " ".join(self._answer()),
            "goals": [goal.text for goal in design.request.goals],
            "met": self._best.meets_goals,
            "meets_goals_for": self._best.meets_goals_for,
            "unfinished_share": largest(self.unfinished_shares()),
            "games": design.games,
            "seed": design.seed,
            "tried": len(design.tried),
            "baseline": self._best.baseline.cells[design.request.usual_cell].values,
            "finalists": finalists,
            "panel": finalists[0]["panel"],
            "holds": design.holds,
            "stand_in": False,
            "out": design.out,
        }

    def rows(self) -> list[Json]:
        return [
            {"set": each.set, **{f"at_{key}": value for key, value in cell.items()}, "meets_goals": each.meets_goals}
            | measured.values
            | {"games": self.result.games}
            for each in self.result.finalists
            for cell, measured in zip(self.result.request.cells, each.found.cells, strict=True)
        ]

    def _all_metrics(self) -> Page:
        """Gives a table of every metric before and after, for each combination of `--at`."""
        page: Page = []
        cells = zip(self.result.request.cells, self._best.baseline.cells, self._best.found.cells, strict=True)
        for cell, *both in cells:
            rows = [
                [
                    metric_named(name).label,
                    *(shown_as(each.values[name], metric_named(name).unit, bare=True) for each in both),
                ]
                for name in both[0].values
            ]
            where = f" with {settings_text(cell)}" if cell else ""
            page.append(Table([f"metric{where}", "the rules given", "the best found"], rows))
        return page

    def _by_cell_and_player(self) -> Page:
        request, found = self.result.request, self._best.found
        players = {request.cast.equal: found.cells} | found.panel
        names = list(dict.fromkeys(request.deciding))
        rows = []
        for at, cell in enumerate(request.cells):
            for number, (player, cells) in enumerate(players.items()):
                is_first = number == 0
                row = [player, *(_own_cell(cells[at], name, is_first) for name in names)]
                if self._has_grid:
                    row.insert(0, settings_text(cell) if is_first else "")
                if request.goals:
                    row.append("yes" if request.are_met([cells[at]]) else "no")
                rows.append(row)
        labels = ["the best, at", "player"] if self._has_grid else ["player"]
        headers = [*labels, *names, *(["meets goals"] if request.goals else [])]
        return [Table(headers, rows, len(labels))] if len(rows) > 1 else []

    def body(self) -> Page:
        design, best = self.result, self._best
        others = [
            [str(at), _finalist_text(each), "yes" if each.meets_goals else "no"]
            for at, each in enumerate(design.finalists, 1)
        ]
        goals = listed(goal.text for goal in design.request.goals) or "none"
        text = f"Goals: {goals}. {len(design.tried):,} candidates tried."
        if design.request.axes.keys() & SEATING_KEYS:
            text += f" The best has {best.found.rules.players} players, so the rules given are measured with as many."
        verdict, *more = self._answer()
        return [
            Line(text),
            *self._all_metrics(),
            *self._by_cell_and_player(),
            Table(["", f"finalists ({self.heading.noun} x copies)", "meets goals"], others, 3),
            Line(verdict, "title" if best.meets_goals else "warning"),
            *map(Line, more),
        ]

    def _draw_trade_off(self, ax: Axes) -> None:
        """Draws a scatter plot of two metrics for the candidate rules that have as many players as the best candidate.

        If `--at` gave several combinations of settings, the plot shows only one of them.
        """
        design = self.result
        first, *others = design.request.metrics
        aim = design.request.objective
        names = [first, aim[0] if aim and aim[0] != first else others[0]]
        metrics = [*map(metric_named, names)]
        usual = design.request.usual_cell
        player_count = self._best.found.rules.players
        scales = {name: UNITS[metric.unit][0] for name, metric in zip(names, metrics, strict=True)}

        def spots(group: Sequence[Measurement]) -> list[tuple[np.ndarray, np.ndarray]]:
            return [bars((each.values[name] for each in group), scales[name]) for name in names]

        handles = {}
        if tried := [each for players, each in design.tried if players == player_count]:
            (x, _), (y, _) = spots(tried)
            handles[f"tried, {tried[0].games:,} games each"] = ax.scatter(x, y, s=7, color="#bbbbbb")
        finalists = [each.found.cells[usual] for each in design.finalists if each.found.rules.players == player_count]
        for at, (label, group) in enumerate(
            {"the rules given": [self._best.baseline.cells[usual]], "finalists": finalists}.items()
        ):
            (x, x_error), (y, y_error) = spots(group)
            handles[label] = ax.errorbar(x, y, y_error, x_error, linestyle="", **style(at))
        for goal in design.request.goals:
            if goal.metric in names:
                line = (ax.axvline, ax.axhline)[names.index(goal.metric)]
                handles["goal"] = line(goal.limit * scales[goal.metric], color="black", linestyle="--", linewidth=0.9)
        across, up = (f"{each.label} ({axis_label(each.unit, each.axis)})" for each in metrics)
        where = f" with {settings_text(design.request.cells[usual])}" if self._has_grid else ""
        tidy(ax, f"The trade-off{where} (bars: 95% intervals)", across, up, "both")
        legend(ax, handles)

    def plots(self) -> dict[str, Plot]:
        return {"trade-off": self._draw_trade_off}
