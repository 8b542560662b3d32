"""The view of `design`."""

from collections.abc import Sequence

import numpy as np

from simsorry.render.blocks import Line, Page, Table
from simsorry.render.caveats import qualified, shares_of
from simsorry.render.drawing import Axes, Plot, bars, legend, style, tidy
from simsorry.render.json_forms import Json
from simsorry.render.view import View
from simsorry.render.words import UNITS, counted, listed, shown_as
from simsorry.rules.text import settings_text
from simsorry.stats.figures import Heading, largest
from simsorry.stats.intervals import Estimate
from simsorry.studies.briefs import Measurement, is_copies
from simsorry.studies.designing import Design, Finalist
from simsorry.studies.metrics import METRICS

_AXIS_UNITS = {"share": " (%)", "points": " (points)", "turns": " (turns)"}


def _deck_of(finalist: Finalist) -> dict[str, int]:
    return {card.name: card.copies for card in finalist.rules._deck}


def _finalist_text(finalist: Finalist) -> str:
    settings = [settings_text({key: value}) for key, value in finalist.set.items() if not is_copies(key)]
    return " ".join([*(f"{card}x{copies}" for card, copies in _deck_of(finalist).items()), *settings])


class DesignView(View[Design]):
    command = "design"

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def out(self) -> str:
        return self.result.out

    def subtitle(self) -> str:
        return f"{counted(self.result.games)}, seed {self.result.seed}"

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [largest(shares_of(self.result.bases))]

    def _sentence(self) -> str:
        design, best = self.result, self.result.finalists[0]
        reached = listed(
            f"{METRICS[name].label} {shown_as(best.measured.values[name], METRICS[name].unit)}"
            for name in design.brief.metrics
        )
        if not design.brief.goals:
            opening = "The best deck is found"
        elif best.meets_goals:
            opening = "The best deck meets the goals"
        else:
            opening = "No candidate is shown to meet the goals. This is the nearest"
        return f"{opening}: on {counted(design.games, 'fresh games')} it has {reached}."

    def keys(self) -> Json:
        design = self.result
        return {
            "answer": qualified(self._sentence, design.bases),
            "goals": [goal.text for goal in design.brief.goals],
            "met": design.finalists[0].meets_goals,
            "unfinished_share": largest(self.unfinished_shares()),
            "games": design.games,
            "seed": design.seed,
            "tried": len(design.tried),
            "baseline": design.baseline.values,
            "finalists": [
                {
                    "set": each.set,
                    "deck": _deck_of(each),
                    "metrics": each.measured.values,
                    "meets_goals": each.meets_goals,
                }
                for each in design.finalists
            ],
            "out": design.out,
        }

    def rows(self) -> list[Json]:
        return [
            {"set": each.set, "meets_goals": each.meets_goals, **each.measured.values, "games": self.result.games}
            for each in self.result.finalists
        ]

    def body(self) -> Page:
        design, best = self.result, self.result.finalists[0]
        rows = [
            [
                METRICS[name].label,
                *(shown_as(found, METRICS[name].unit, bare=True) for found in (given, best.measured.values[name])),
            ]
            for name, given in design.baseline.values.items()
        ]
        others = [
            [str(at), _finalist_text(each), "yes" if each.meets_goals else "no"]
            for at, each in enumerate(design.finalists, 1)
        ]
        goals = listed(goal.text for goal in design.brief.goals) or "none"
        return [
            Line(f"Goals: {goals}. {len(design.tried):,} candidates tried."),
            Table(["metric", "the rules given", "the best found"], rows),
            Table(["", "finalists (card x copies)", "meets goals"], others, 3),
            Line(qualified(self._sentence, design.bases), "title" if best.meets_goals else "warning"),
        ]

    def _draw_trade_off(self, ax: Axes) -> None:
        design, names, handles = self.result, self.result.brief.metrics[:2], {}
        scales = {name: UNITS[METRICS[name].unit][0] for name in names}

        def spots(group: Sequence[Measurement]) -> list[tuple[np.ndarray, np.ndarray]]:
            return [bars((each.values[name] for each in group), scales[name]) for name in names]

        if design.tried:
            (x, _), (y, _) = spots(design.tried)
            handles[f"tried, {design.tried[0].games:,} games each"] = ax.scatter(x, y, s=7, color="#bbbbbb")
        groups = {"the rules given": [design.baseline], "finalists": [each.measured for each in design.finalists]}
        for at, (label, group) in enumerate(groups.items()):
            (x, x_error), (y, y_error) = spots(group)
            handles[label] = ax.errorbar(x, y, y_error, x_error, linestyle="", **style(at))
        for goal in design.brief.goals:
            if goal.metric in names:
                line = (ax.axvline, ax.axhline)[names.index(goal.metric)]
                handles["goal"] = line(goal.limit * scales[goal.metric], color="black", linestyle="--", linewidth=0.9)
        across, up = (METRICS[name].label + _AXIS_UNITS.get(METRICS[name].unit, "") for name in names)
        tidy(ax, "The trade-off (bars: 95% intervals)", across, up, "both")
        legend(ax, handles)

    def plots(self) -> dict[str, Plot]:
        return {"trade-off": self._draw_trade_off}
