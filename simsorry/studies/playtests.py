"""The work of `playtests`: the pace that fits some real games, and how those games compare with simulated ones."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from simsorry.context import notices
from simsorry.core.game_kind import Ability
from simsorry.core.phrases import listed
from simsorry.core.ruleset import Ruleset
from simsorry.experiments.lab import Lab
from simsorry.games.pace import Measured, Pace
from simsorry.kinds.registry import kind_of
from simsorry.stats.intervals import FIXED, Estimate, proportion
from simsorry.stats.outcomes import Outcome
from simsorry.stats.small_samples import mean_with_known_spread, mean_with_own_spread, spread_of, student_t
from simsorry.stats.summaries import outcome_of
from simsorry.strategies.specs import Spec
from simsorry.studies.playtest_files import Playtest, PlaytestFile

USUAL_GAMES = 20_000
WITHIN = 0.1  # A pace or a length is settled once it is known to within this share of itself.
SEAT_GAP = 0.05  # A seat's share of the wins is settled once it is known to within this.
_LIKELY_SECONDS = (1, 90)  # People take about so long for a card or a turn, at the quickest and the slowest.
_FAR_OFF = 4  # A game's pace is seldom so many times faster or slower than that of the middle game.


@dataclass(frozen=True)
class Model:
    """What simulated games say of one set of rules at one size of table."""

    outcome: Outcome
    spread: float  # This is the standard deviation of a game's turns, as a share of their mean.
    usual_turns: tuple[int, int]  # Nine games in ten have a number of turns in this range.

    @classmethod
    def of(cls, outcome: Outcome) -> "Model":
        shares, turns = np.array(outcome.lengths) / sum(outcome.lengths), np.arange(len(outcome.lengths))
        low, high = np.searchsorted(shares.cumsum(), [0.05, 0.95]).tolist()
        return cls(outcome, math.sqrt(shares @ (turns - shares @ turns) ** 2) / outcome.turns.value, (low, high))

    def count_in(self, game: Playtest | None, column: Literal["turns", "cards"]) -> float:
        """Gives the turns or the cards to expect in a game, from its own turns if they were noted."""
        turns = (game and game.turns) or self.outcome.turns.value
        return turns * (self.outcome.cards.value / self.outcome.turns.value if column == "cards" else 1)


@dataclass(frozen=True)
class Table:
    """The playtests of one set of rules at one size of table, beside the model."""

    model: Model
    games: list[Playtest]
    minutes: Estimate
    # This is their own pace as a share of the pace of all the playtests. These intervals hold together.
    relative_pace: Estimate
    turns: Estimate | None  # This is their mean number of turns, if any were noted.
    win_rates: list[Estimate]  # These are by side, if any winners were noted. They hold together.

    @property
    def rules(self) -> Ruleset:
        return self.model.outcome.rules

    @property
    def odd_sides(self) -> list[int]:
        """Gives the sides whose real share of the wins is shown to differ from the model's."""
        pairs = zip(self.win_rates, self.model.outcome.seats, strict=False)
        return [side for side, (real, seat) in enumerate(pairs) if real.less(seat.win_rate).excludes_zero]


@dataclass(frozen=True)
class Playtests:
    """The result of `playtests`."""

    file: PlaytestFile
    strategy: str
    seed: int
    column: Literal["turns", "cards"]  # The pace is for each of these.
    seconds: Estimate
    tables: list[Table]
    length: Estimate | None  # This is the real turns as a share of the model's, if any were noted.
    # So many playtests in all would settle the pace, the turns, and the seats' shares of the wins at one table.
    to_settle: dict[str, int]

    @property
    def pace(self) -> Pace:
        factors = self.seconds.low / self.seconds.value, self.seconds.high / self.seconds.value
        return Pace(self.seconds.value, self.column, Measured(self.file.path, len(self.file.games), factors))

    @property
    def length_differs(self) -> bool:
        return bool(self.length and not self.length.low <= 1 <= self.length.high)

    @property
    def odd_tables(self) -> list[Table]:
        """Gives the tables whose minutes are shown not to follow the pace of the others."""
        return [each for each in self.tables if not each.relative_pace.low <= 1 <= each.relative_pace.high]

    @property
    def disagrees(self) -> bool:
        return self.length_differs or bool(self.odd_tables) or any(each.odd_sides for each in self.tables)


def _needed(spread: float) -> int:
    """Gives the number of playtests whose mean is known to within `WITHIN`, if they have this relative spread."""
    count = max(math.ceil((FIXED.z(1) * spread / WITHIN) ** 2), 2)
    while student_t(count - 1) * spread / math.sqrt(count) > WITHIN:
        count += 1
    return count


def _real_length(games: Sequence[Playtest], models: dict[Ruleset, Model]) -> Estimate | None:
    """Gives the real turns as a share of the model's, with the wider of the model's spread and their own."""
    if not (counted := [game for game in games if game.turns]):
        return None
    shares = np.array([(game.turns or 0) / models[game.rules].outcome.turns.value for game in counted])
    spread = math.sqrt(np.mean([models[game.rules].spread ** 2 for game in counted]))
    return mean_with_known_spread(shares, spread)


def _table(model: Model, games: list[Playtest], relative_pace: Estimate, sides: int) -> Table:
    """Sums up one table's `games`. `sides` counts those of all the tables, whose win rates must hold together."""
    rules, turns = model.outcome.rules, np.array([game.turns for game in games if game.turns])
    winners = [game.winner % rules.side_count for game in games if game.winner is not None]
    rates = [proportion(winners.count(side), len(winners), FIXED.shared_by(sides)) for side in range(rules.side_count)]
    return Table(
        model,
        games,
        mean_with_known_spread(np.array([game.minutes for game in games]), model.spread),
        relative_pace,
        mean_with_known_spread(turns, model.spread) if len(turns) else None,
        rates if winners else [],
    )


def _tell_of_likely_slips(file: PlaytestFile, paces: np.ndarray) -> None:
    """Warns of lengths that are more likely mistyped than real. They are used all the same."""
    middle = float(np.median(paces))
    if not _LIKELY_SECONDS[0] <= middle <= _LIKELY_SECONDS[1]:
        notices.warning(f"{file.path}: this pace is unlikely; if the lengths are not minutes, head them like Time (h).")
    odd = [game for game, pace in zip(file.games, paces, strict=True) if not 1 / _FAR_OFF < pace / middle < _FAR_OFF]
    if odd and len(paces) > 2:
        rows = listed(str(game.row) for game in odd[:10])
        notices.warning(f"{file.path}: the pace in row {rows} is far from the others'; check its minutes and turns.")


def beside_the_models(file: PlaytestFile, models: dict[Ruleset, Model], strategy: str, seed: int) -> Playtests:
    """Fits the pace, as the mean over the games of their seconds for each card that the model expects of them."""
    games = file.games
    column: Literal["turns", "cards"] = "cards" if all(kind_of(each).has(Ability.CARDS) for each in models) else "turns"
    paces = np.array([60 * game.minutes / models[game.rules].count_in(game, column) for game in games])
    _tell_of_likely_slips(file, paces)
    # Where the turns were noted, the luck of a game's length no longer blurs its pace.
    by_luck = [0 if game.turns and len(games) > 1 else models[game.rules].spread for game in games]
    rounding = np.mean([0.5 / game.minutes for game in games]) if len(set(paces)) == 1 else 0
    seconds = mean_with_own_spread(paces, math.hypot(math.sqrt(np.mean(np.square(by_luck))), rounding))
    sides, tables = sum(rules.side_count for rules in models), []
    for rules, model in models.items():
        own = [at for at, game in enumerate(games) if game.rules == rules]
        relative = mean_with_known_spread(paces[own] / seconds.value, max(max(by_luck), spread_of(paces)), len(models))
        tables.append(_table(model, [games[at] for at in own], relative, sides))
    spread, fair = max(model.spread for model in models.values()), 1 / min(rules.side_count for rules in models)
    to_settle = {
        "pace": _needed(max(spread_of(paces), max(by_luck) / 2) if len(games) > 1 else spread),
        "turns": _needed(spread),
        "seats": math.ceil((FIXED.z(1) / SEAT_GAP) ** 2 * fair * (1 - fair)),
    }
    return Playtests(file, strategy, seed, column, seconds, tables, _real_length(games, models), to_settle)


def compare_with_the_model(lab: Lab, file: PlaytestFile, strategy: Spec, games: int = USUAL_GAMES) -> Playtests:
    """Plays so many `games` of each set of rules and size of table that the playtests have, and sets them beside."""
    rule_sets = sorted(dict.fromkeys(game.rules for game in file.games), key=lambda rules: (rules.name, rules.players))
    cells = [lab.equals(rules, strategy) for rules in rule_sets]
    models = {cell.rules: Model.of(outcome_of(lab.tally([cell], games), 0)) for cell in cells}
    return beside_the_models(file, models, cells[0].strategies[0].name, lab.seed)
