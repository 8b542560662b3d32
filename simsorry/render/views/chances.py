"""The view of the command `evaluate`, which gives each seat's chance of winning in some positions."""

from collections.abc import Sequence

from simsorry.core.phrases import counted
from simsorry.errors import InputError
from simsorry.render.drawing import Axes, Plot, draw_intervals
from simsorry.render.view import View
from simsorry.render.views.positions import EXACT, rollout_warning
from simsorry.stats.figures import Heading
from simsorry.stats.intervals import Estimate
from simsorry.studies.chances import Chances
from simsorry.wording.blocks import Line, Page, Table
from simsorry.wording.json_forms import Json, present
from simsorry.wording.numbers import plus_minus

_MOST_SHOWN, _MOST_DRAWN = 200, 20


class ChancesView(View[Chances]):
    command = "evaluate"

    @property
    def heading(self) -> Heading:
        return Heading([self.result.positions.rules])

    def subtitle(self) -> str:
        found = self.result
        played = f", {counted(found.games)} each, seed {found.seed}" if found.games else ""
        return counted(len(found.chances), "positions") + played

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [share] if (share := self.result.unfinished_share) else []

    def _where(self, at: int) -> Json:
        positions = self.result.positions
        return {"position": positions.texts[at], "turn": positions.rules.seats[positions.games["seat"][at]]}

    def _seats(self, at: int) -> list[Json]:
        found = self.result
        return [
            {"colour": colour, "chance": float(found.chances[at, seat])} | present(win_rate=found.win_rate(at, seat))
            for seat, colour in enumerate(found.positions.rules.seats)
        ]

    def keys(self) -> Json:
        found = self.result
        positions = [self._where(at) | {"seats": self._seats(at)} for at in range(len(found.chances))]
        keys: Json = {"strategy": found.strategy, "method": found.method, "games": found.games, "seed": found.seed}
        return keys | {"positions": positions} | present(unfinished_share=found.unfinished_share)

    def rows(self) -> list[Json]:
        return [
            self._where(at) | {seat["colour"]: seat.get("win_rate", seat["chance"]) for seat in self._seats(at)}
            for at in range(len(self.result.chances))
        ]

    def _cell(self, seat: Json) -> str:
        if self.result.method == "games" or self.result.gap > 1e-4:
            return plus_minus(seat["win_rate"], "share")
        return f"{seat['chance']:.{2 if self.result.method == 'exact' else 1}%}"

    def body(self) -> Page:
        found, count = self.result, len(self.result.chances)
        rows = [[*self._where(at).values(), *map(self._cell, self._seats(at))] for at in range(min(count, _MOST_SHOWN))]
        page: Page = [Table(["position", "to move", *found.positions.rules.seats], rows, 2)]
        if count > _MOST_SHOWN:
            page.append(Line(f"{count - _MOST_SHOWN:,} more are left out here; --json has them all.", "warning"))
        return page + (rollout_warning(found.unfinished_share, True) if found.unfinished_share else [])

    def notes(self) -> Page:
        name = self.result.strategy
        if self.result.method == "games":
            return [Line(f"Games are played out by {name} in every seat.", "note"), *super().notes()]
        own = f"These are {name}'s own judgements, whose error is not known; --games plays them out, with intervals."
        return [Line(EXACT if self.result.method == "exact" else own, "note")]

    def _draw(self, ax: Axes) -> None:
        found = self.result
        series = {
            colour: {
                f"{at + 1}. {text}": found.win_rate(at, seat) or Estimate(*[found.chances[at, seat]] * 3)
                for at, text in enumerate(found.positions.texts)
            }
            for seat, colour in enumerate(found.positions.rules.seats)
        }
        draw_intervals(ax, series, "share")
        ax.set_title("Chance of winning", fontsize=10, loc="left")

    def plots(self) -> dict[str, Plot]:
        if len(self.result.chances) > _MOST_DRAWN:
            raise InputError(f"over {_MOST_DRAWN} positions cannot be drawn; give fewer, or drop --plot")
        return {"win-rates": self._draw}
