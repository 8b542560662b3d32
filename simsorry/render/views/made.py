"""The views of the commands that make a strategy: `tune`, `train` and `solve`."""

from collections.abc import Sequence

from simsorry.core.phrases import counted
from simsorry.learning.trials import Solution, Trial
from simsorry.render.drawing import Plot, draw_intervals
from simsorry.render.view import View
from simsorry.stats.figures import Heading
from simsorry.stats.intervals import Estimate
from simsorry.wording.blocks import Line, Page
from simsorry.wording.caveats import unfinished_sentence
from simsorry.wording.json_forms import Json, difference_json
from simsorry.wording.numbers import TOO_CLOSE, shown_as


class TrialView(View[Trial]):
    @property
    def command(self) -> str:
        return self.result.command

    @property
    def heading(self) -> Heading:
        return self.result.heading

    @property
    def out(self) -> str:
        return self.result.out

    def subtitle(self) -> str:
        return f"measured in {counted(self.result.games)}, seed {self.result.seed}"

    def unfinished_shares(self) -> Sequence[Estimate]:
        return [self.result.unfinished_share]

    def keys(self) -> Json:
        trial = self.result
        data: Json = {
            "name": trial.name,
            "against": trial.against,
            "games": trial.games,
            "win_rate": trial.win_rate,
            "fair_share": trial.fair_share,
            "unfinished_share": trial.unfinished_share,
            "seed": trial.seed,
            "out": trial.out,
        }
        if start := trial.start:
            data["start"] = {"name": start.name, "win_rate": start.win_rate} | difference_json(start.gain)
        return data

    def rows(self) -> list[Json]:
        return [{"command": self.command, "name": self.result.name} | self.json()]

    def body(self) -> Page:
        trial = self.result
        rest = (
            f"of the rest it wins {shown_as(trial.share_won, 'share')}"
            if trial.share_won.is_known
            else "raise max_turns"
        )
        text = f"On fresh deals {trial.name} wins {shown_as(trial.win_rate, 'share')} against {trial.against}"
        text += f"; a fair share is {trial.fair_share:.1%}.{unfinished_sentence(trial.unfinished_share, rest)}"
        if start := trial.start:
            gain = shown_as(start.gain.estimate, "points", signed=True)
            if start.gain.is_open:
                gain += f", {TOO_CLOSE}"
            text += f" It began from {start.name}, which wins {shown_as(start.win_rate, 'share')}: a change of {gain}."
        if trial.win_rate.high < trial.fair_share:
            text += " More --games should make it stronger."
        return [Line(text)]

    def plots(self) -> dict[str, Plot]:
        trial = self.result
        return {
            "win-rates": lambda ax: draw_intervals(ax, {"": {trial.name: trial.win_rate}}, "share", trial.fair_share)
        }


class SolutionView(View[Solution]):
    command = "solve"

    @property
    def heading(self) -> Heading:
        return self.result.heading

    def keys(self) -> Json:
        found = self.result
        return {
            "name": "perfect",
            "win_rate": found.win_rate,
            "positions": found.positions,
            "sweeps": found.sweeps,
            "widest_gap": found.widest_gap,
        }

    def rows(self) -> list[Json]:
        return [{"command": self.command, "name": "perfect"} | self.json()]

    def body(self) -> Page:
        found, bounds = self.result, self.result.win_rate
        first = found.heading.rule_sets[0].seats[0]
        return [
            Line(f"With perfect play {first}, going first, wins {bounds.low:.4%} to {bounds.high:.4%} of games."),
            Line(
                f"{found.positions:,} positions, {found.sweeps:,} sweeps; no position's "
                f"bounds are more than {found.widest_gap:.1e} apart."
            ),
            Line("The strategy `perfect` now plays these rules.", "note"),
        ]

    def notes(self) -> Page:
        return []

    def plots(self) -> dict[str, Plot]:
        return {"win-rates": lambda ax: draw_intervals(ax, {"": {"perfect": self.result.win_rate}}, "share")}
