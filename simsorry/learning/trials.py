"""The results of `tune`, `train` and `solve`, and the games that measure a new strategy."""

from dataclasses import dataclass
from pathlib import Path

from simsorry.core.game_kind import Ability
from simsorry.core.ruleset import Ruleset
from simsorry.experiments.lab import Lab
from simsorry.kinds.board import as_board
from simsorry.kinds.registry import kind_of
from simsorry.stats.figures import Difference, Heading
from simsorry.stats.intervals import Estimate, estimate
from simsorry.strategies.base import Strategy
from simsorry.strategies.solver import solved


@dataclass(frozen=True)
class Start:
    """The results of the strategy from which tuning began, on the same deals as those of the tuned one."""

    name: str
    win_rate: Estimate
    gain: Difference


@dataclass(frozen=True)
class Trial:
    """How a strategy that `tune`, `train` or `solve` has just made does against another one.

    It is measured on deals that it never met, with the seats rotated.
    """

    command: str
    heading: Heading
    name: str
    against: str
    games: int
    win_rate: Estimate
    share_won: Estimate  # This is its share of the wins in the games that finished.
    unfinished_share: Estimate
    fair_share: float
    seed: int
    out: str
    start: Start | None = None


@dataclass(frozen=True)
class Solution:
    """The result of `solve`: the first player's chance under perfect play, and the work that it took."""

    heading: Heading
    win_rate: Estimate  # The ends of this estimate are certain bounds, and not a 95% interval.
    positions: int
    sweeps: int
    widest_gap: float


def trial_of(
    command: str,
    lab: Lab,
    rules: Ruleset,
    strategy: Strategy,
    opponents: Strategy,
    games: int,
    out: Path,
    start: Strategy | None = None,
) -> Trial:
    cells = [lab.alone_against(rules, each, opponents) for each in (strategy, start) if each]
    tally = lab.tally(cells, games, purpose="confirmation")
    began = None
    if start:
        gain = tally.interval(tally.win_rate(0, 0) - tally.win_rate(1, 0))
        began = Start(
            start.name, tally.rate(tally.win_rate(1, 0)), Difference(gain, "points", tally.cells[0].total("games"))
        )
    return Trial(
        command,
        Heading([rules]),
        strategy.name,
        opponents.name,
        games=tally.cells[0].total("games"),
        win_rate=tally.rate(tally.win_rate(0, 0)),
        share_won=tally.rate(tally.share_won(0, 0)),
        unfinished_share=tally.unfinished(0),
        fair_share=1 / rules.side_count,
        seed=lab.seed,
        out=str(out),
        start=began,
    )


def solution_of(rules: Ruleset) -> Solution:
    kind_of(rules).require(Ability.WEIGHTS, "solving")
    perfect = solved(as_board(rules))
    chance = estimate(sum(perfect.opening) / 2, *perfect.opening)
    return Solution(Heading([rules]), chance, perfect.chances.size, perfect.sweeps, perfect.gap)
