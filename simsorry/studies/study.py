"""`Study`, which makes the measurements on one set of rules that both questions and reports use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Any, TypeVar

import numpy as np

from simsorry.core.game_kind import Ability, GameKind
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.experiments.lab import Lab
from simsorry.games.pace import USUAL_PACE, Pace
from simsorry.kinds.board import BoardRules, as_board, possible_draws
from simsorry.kinds.registry import kind_of
from simsorry.move_counts.counts import CountedCell, count_new, read_query
from simsorry.rules.public import RulesSource
from simsorry.runs.plan import Cell, Plan
from simsorry.runs.store import Extent
from simsorry.stats.bursts import Bursts
from simsorry.stats.figures import Basis, Difference, Effect, Figure, Unit
from simsorry.stats.intervals import FIXED, UNKNOWN, Estimate, guarded, mean_of, proportion
from simsorry.stats.outcomes import Outcome
from simsorry.stats.summaries import outcome_of
from simsorry.strategies.specs import Spec
from simsorry.studies import inventions, probes
from simsorry.studies.measuring import Balance, Games, Pilot, half_time_counts, pilot_of, probed
from simsorry.studies.metrics import DEPTH_PLAYERS, METRICS, SKILL_AXIS, USUAL_SKILL, Cast, measurable
from simsorry.studies.probes import Example, Shared
from simsorry.studies.seat_causes import SeatCauses, causes_from, lot_of, order_label, side_names, wins_in_every_order

_CLASSIC_CARDS = 300  # A game of classic plays about this many cards.
THINNING = 4  # Unless the user sets the number of games, the costlier measurements divide it by this.

Method = TypeVar("Method", bound=Callable[..., Any])
Measured = TypeVar("Measured")


@dataclass(frozen=True)
class Equals:
    """The results of games with the same strategy in every seat."""

    outcome: Outcome
    seat_gaps: list[Effect]  # This holds how far each side is from its fair share of wins.


@dataclass(frozen=True)
class Alone:
    """How one strategy fares among copies of another, taking each seat in turn."""

    games: int
    won: Estimate  # This is its share of the finished games.
    skill: Estimate  # This is that share on a scale where a fair share is 0 and winning every game is 1.
    edge: Estimate  # This is that share less a fair share.
    basis: Basis

    def skill_as(self, metric: str, label: str) -> Effect:
        return Effect(metric, label, Difference(self.skill, "number", self.games, SKILL_AXIS), self.basis)

    def skill_figure(self, label: str) -> Figure:
        return Figure(label, "number", self.skill, self.games, self.basis, axis=SKILL_AXIS)

    def edge_as(self, label: str) -> Effect:
        return Effect("win_rate", label, Difference(self.edge, "points", self.games), self.basis)

    def won_as(self, label: str) -> Figure:
        return Figure(label, "share", self.won, self.games, self.basis)


@dataclass(frozen=True)
class Variant:
    """The metrics of one set of rules among several that are compared. Its dictionaries are keyed by metric."""

    values: dict[str, Estimate]
    by_side: dict[str, list[Estimate]]
    bases: dict[str, Basis]
    games: dict[str, int]
    effects: list[Effect]  # These are its differences from the first set of rules.

    def figure(self, name: str, label: str) -> Figure:
        metric = METRICS[name]
        return Figure(label, metric.unit, self.values[name], self.games[name], self.bases[name], axis=metric.axis)

    def seat_gaps(self, labels: Sequence[str]) -> list[Figure]:
        games, basis = self.games["seat_gap"], self.bases["seat_gap"]
        return [
            Figure(label, "points", gap, games, basis, is_difference=True)
            for label, gap in zip(labels, self.by_side["seat_gap"], strict=True)
        ]


@dataclass(frozen=True)
class Altered:
    """The share of games in which other rules would ever have offered other moves, with an example."""

    share: Estimate
    games: int
    example: Example | None


def _remembered(key_of: Callable[..., list[object]]) -> Callable[[Method], Method]:
    """Keeps a method's result in the journal, so that it is measured only once, even if its job is resumed.

    `key_of` takes the method's own arguments. It must list all that the result depends on, or a stale result is read
    back. Keys are stored, so a job that was begun under another key makes that measurement again.
    """

    def decorate(method: Any) -> Any:
        def through_journal(study: "Study", *args: Any, **keywords: Any) -> Any:
            key, result_type = key_of(study, *args, **keywords), method.__annotations__["return"]
            return study.lab.journal.remember(key, lambda: method(study, *args, **keywords), result_type)

        return through_journal

    return decorate


@dataclass
class Study:
    """One set of rules, with the players and the number of games by which it is measured.

    Each measurement is played once and then remembered, so that it has the same value wherever it is shown.
    """

    lab: Lab
    rules: Ruleset
    games: int
    cast: Cast
    pace: Pace = USUAL_PACE
    # This holds the rules and the settings as the user gave them, for the commands that a result suggests.
    as_typed: tuple[RulesSource, Mapping[str, Any]] | None = None
    thinning: int = 1  # The panel, depth and catch_up play `games` divided by this.
    is_member: bool = False  # This is true in the copy of a study in which a member of the panel plays.

    def __post_init__(self) -> None:
        # In a small game `greedy` can be as blind as `random`, so the game's own player is the one with skill.
        if (self.cast.strong, self.cast.weak) == USUAL_SKILL and kind_of(self.rules).has_own_expert:
            self.cast = replace(self.cast, strong="expert")

    @classmethod
    def sized(cls, lab: Lab, rules: Ruleset, cast: Cast, games: int | None, usual: int, pace: Pace) -> "Study":
        """Makes a study that plays this number of `games`.

        With None, it plays about as many as take the time of `usual` games of classic.
        """
        study = cls(lab, rules, games or usual, cast, pace, thinning=1 if games else THINNING)
        if not games:
            effort = study.pilot().cards / _CLASSIC_CARDS * rules.cost_of_a_card * lab.load(cast.equal, rules).cost
            study.games = max(240, usual // 2 ** int(np.log2(max(effort, 1)) + 0.5) // 24 * 24)
        return study

    @property
    def fewer_games(self) -> int:
        """Gives the reduced number of games that is played for each strategy of the panel, and for depth and catch_up.

        The study of a panel member has that number as its `games` already, so it is not reduced again.
        """
        return self.games if self.is_member else max(self.games // self.thinning, 1)

    @property
    def games_by_metric(self) -> Games:
        """Gives how many games are played for the metrics among equal players, and for skill, depth and catch_up.

        Skill and depth have players of their own. So the study of a panel member asks for as many games of them as the
        main study does, and the same games serve both.
        """
        skill = self.games * self.thinning if self.is_member else self.games
        return Games(self.games, skill, self.fewer_games, self.fewer_games)

    def of_member(self, cast: Cast) -> "Study":
        """Copies this study with fewer games, to measure a finding again with one of the panel's strategies.

        `cast` names the strategies that play in the copy, with that one among them.
        """
        return replace(self, cast=cast, games=self.fewer_games, is_member=True)

    @property
    def kind(self) -> GameKind:
        return kind_of(self.rules)

    @property
    def fair_share(self) -> float:
        return 1 / self.rules.side_count

    @property
    def logged_games(self) -> int:
        """Gives the number of games for measurements that look at every move, and so are far slower."""
        return min(max(self.games // 64, min(self.games, 200)), 50_000)

    def _equals(self) -> Cell:
        return self.lab.equals(self.rules, self.cast.equal)

    def _key(self, name: str, games: object = None, players: list[object] | None = None) -> list[object]:
        """Gives the start of the key under which the measurement `name` is kept in the journal.

        Each measurement adds its own arguments after it. `games` defaults to the numbers of games of all metrics, and
        `players` to the strategy in every seat.
        """
        if games is None:
            games = astuple(self.games_by_metric)
        if players is None:
            players = [self.lab.identity(self.cast.equal, self.rules)]
        return [name, self.rules.identity(), self.lab.seed, players, games, self.pace.identity]

    @_remembered(lambda study: study._key("pilot", games=0))  # A pilot's size does not depend on the study's.
    def pilot(self) -> Pilot:
        return pilot_of(self.lab, self.rules, self.cast.equal)

    def _probe(self, job: Callable[[Shared, range], Measured], games: int, argument: object = None) -> list[Measured]:
        self.kind.require(Ability.CARDS, "this question")
        return probed(
            self.lab, job, (as_board(self.rules), self._equals().strategies[0], self.lab.seed, argument), games
        )

    def _at_one_draw(self, job: Callable[[Shared, range], Measured]) -> list[Measured]:
        """Runs `job`, a probe that changes one draw of each game, and gives its result for each slice of deals.

        The job is told about how many draws the longest game has, and picks the draw from that many.
        """
        study = replace(self, rules=self.rules.until_won)
        return study._probe(job, self.games, study.pilot().most_cards)

    def _count(self, games: int, where: str, by: str) -> CountedCell:
        plan = Plan("run", [self._equals()], [self.cast.equal], self.lab.seed)
        query = read_query(plan, where, None, by, self.pace)
        return count_new(plan, query, Extent(games), self.lab.workers, lambda *example: None).cells[0]

    @_remembered(lambda study, games: [*study._key("_unfinished"), games])
    def _unfinished(self, games: int) -> Estimate:
        """Gives the share of unfinished games among the first `games` deals, with the same strategy in every seat."""
        return self.lab.tally([self._equals()], games).unfinished(0)

    @_remembered(lambda study: study._key("among_equals"))
    def among_equals(self) -> Equals:
        rules, sides = self.rules, side_names(self.rules)
        balance = Balance(self.lab, [rules], measurable([rules]), self.games_by_metric, self.cast)
        gaps = [
            Effect("seat_gap", side, Difference(gap, "points", self.games), balance.basis("seat_gap", 0))
            for side, gap in zip(sides, balance.each("seat_gap", 0), strict=True)
        ]
        return Equals(outcome_of(balance.tally("turns"), 0), gaps)

    def seat_causes(self, gaps: Sequence[Figure]) -> SeatCauses:
        """Splits the seats' `gaps` from a fair share into what the order of play causes and what else does.

        If the order is all that sets the seats apart, the gaps are its effect, and no more games are played.
        """
        if lot_of(self.rules):
            return self._in_every_order()
        return SeatCauses([replace(gap, label=order_label(side)) for side, gap in enumerate(gaps)], [], None)

    @_remembered(lambda study: study._key("_in_every_order"))
    def _in_every_order(self) -> SeatCauses:
        """Finds the causes of the seats' gaps from games in which each colour moves first equally often."""
        players = self.rules.players
        games = -(-self.games // players) * players
        shared = (self.rules.until_won, self._equals().strategies[0], self.lab.seed, None)
        return causes_from(self.rules, np.sum(probed(self.lab, wins_in_every_order, shared, games), axis=0), games)

    def alone(self, strategy: Spec, others: Spec, games: int) -> Alone:
        identities = [self.lab.identity(spec, self.rules) for spec in (strategy, others)]
        key = ["alone", self.rules.identity(), self.lab.seed, identities, games]
        return self.lab.journal.remember(key, lambda: self._play_alone(strategy, others, games), Alone)

    def depth(self) -> Alone | None:
        """Measures how far a fitted player beats casual ones, or gives None for a game without such strategies."""
        if not self.kind.has(Ability.WEIGHTS):
            return None
        found = self.alone(*DEPTH_PLAYERS, self.fewer_games)
        return replace(found, won=UNKNOWN, skill=UNKNOWN, edge=UNKNOWN) if self._lacks_fit(self.rules) else found

    def _lacks_fit(self, rules: Ruleset) -> bool:
        """Says whether games under these rules are too long for a good fit, so that their depth would come out low."""
        self.lab.load(DEPTH_PLAYERS[0], rules)
        return self.lab.fitter.rules_to_fit(as_board(rules)) in self.lab.fitter.too_costly

    def _play_alone(self, strategy: Spec, others: Spec, games: int) -> Alone:
        tally = self.lab.tally([self.lab.alone_against(self.rules, strategy, others)], games)
        won = tally.share_won(0, 0)
        skill = tally.interval(won.rescaled(self.fair_share, 1 - self.fair_share))
        edge = tally.interval(won.rescaled(self.fair_share, 1), 2)
        return Alone(tally.cells[0].total("games"), tally.rate(won), skill, edge, tally.basis())

    def _key_of_variants(self, variants: list[Ruleset], names: list[str]) -> list[object]:
        """Gives the key under which the journal keeps the result of the method `under` for these rules and metrics.

        The strategies are identified under each set of rules in `variants`, since their tuned weights differ between
        them.
        """
        specs = self.cast.playing_for(["turns", *names])
        players: list[object] = [self.lab.identity(spec, rules) for rules in variants or [self.rules] for spec in specs]
        return [*self._key("under", players=players), [rules.identity() for rules in variants], names]

    @_remembered(_key_of_variants)
    def under(self, variants: list[Ruleset], names: list[str]) -> list[Variant]:
        """Measures the named metrics under each of the `variants`, with each one's differences from the first."""
        games = {name: self.games_by_metric.of(name) for name in names}
        balance = Balance(self.lab, variants, names, self.games_by_metric, self.cast, self.pace)
        found = [
            Variant(
                values={name: balance.value(name, cell) for name in names},
                by_side={name: balance.each(name, cell) for name in names},
                bases={name: balance.basis(name, cell) for name in names},
                games=games,
                effects=[],
            )
            for cell in range(len(variants))
        ]
        unfitted = {cell for cell, rules in enumerate(variants) if "depth" in names and self._lacks_fit(rules)}
        for cell in unfitted:
            found[cell].values["depth"], found[cell].by_side["depth"] = UNKNOWN, [UNKNOWN]
        pairs = [(cell, name) for cell in range(1, len(variants)) for name in names]
        family = sum(min(len(found[at].by_side[name]) for at in (0, cell)) for cell, name in pairs)
        for cell, name in pairs:
            metric, before, after = METRICS[name], found[0].by_side[name], found[cell].by_side[name]
            changes = [UNKNOWN] if name == "depth" and unfitted & {0, cell} else balance.changes(name, cell, family)
            for side, change in enumerate(changes):
                label = metric.label + (f", seat {side + 1}" if len(after) > 1 else "")
                gap = Difference(change, metric.unit_of_change, games[name], metric.axis)
                found[cell].effects.append(
                    Effect(name, label, gap, balance.basis(name, 0, cell), before[side], after[side], side)
                )
        return found

    @_remembered(lambda study: study._key("card_worths"))
    def card_worths(self) -> list[Effect]:
        """Gives what drawing each card adds to the drawer's chance of winning, the best card first.

        Each is measured against the deck's mean, so that over the whole deck they add up to zero.
        """
        self.kind.require(Ability.CARDS, "a card's worth")
        results = self._at_one_draw(probes.card_outcomes)
        games, products = sum(count for count, _ in results), np.sum([found for _, found in results], axis=0)
        draws = possible_draws(as_board(self.rules))
        copies, worths = np.array([draw.ways for draw in draws]), []
        wins, finished = np.split(products.diagonal(), 2)
        chances, fewest = wins / np.maximum(finished, 1), int(finished.min())
        basis = Basis(self._unfinished(self.games), fewest)
        for (name, _, _), contrast in zip(draws, np.eye(len(copies)) - copies / copies.sum(), strict=True):
            gain = UNKNOWN
            if fewest:
                slope = np.concatenate([contrast / finished, -contrast * chances / finished])
                variance = max(slope @ products @ slope, 0)
                gain = guarded(contrast @ chances, variance, fewest, 1, FIXED.shared_by(len(copies))).clipped()
            worths.append(Effect("worth", name, Difference(gain, "points", games), basis))
        return sorted(worths, key=lambda worth: -worth.value)

    @_remembered(lambda study: study._key("token_worths"))
    def token_worths(self) -> list[Effect]:
        """Gives what the step that moves each token adds to the drawer's chance of winning."""
        results, worths = self._at_one_draw(probes.token_gains), []
        for token in results[0]:
            gains = np.concatenate([found[token] for found in results]).astype(float)
            gain = mean_of(gains, 1, FIXED.shared_by(len(results[0]))).clipped() if len(gains) else UNKNOWN
            basis = Basis(self._unfinished(self.games), len(gains))
            worths.append(Effect("worth", token, Difference(gain, "points", len(gains)), basis))
        return worths

    @_remembered(lambda study: study._key("half_time"))
    def half_time(self) -> list[Figure]:
        """Gives how often the side that is last at half time wins, and then how often the leader does."""
        self.kind.require(Ability.CARDS, "this question")
        counts = half_time_counts(self.lab, self.rules, self.cast.equal, self.games)
        labels = ("last at half time, and wins", "first at half time, and wins")
        return [
            Figure(label, "share", proportion(wins, games), games, Basis(self._unfinished(self.games), games))
            for label, (games, wins) in zip(labels, counts, strict=True)
        ]

    def _logged(self, label: str, unit: Unit, found: Estimate) -> Figure:
        return Figure(label, unit, found, self.logged_games, Basis(self._unfinished(self.logged_games)))

    @_remembered(lambda study: study._key("first_moves"))
    def first_moves(self) -> list[Figure]:
        """Gives how many turns a player waits for its first move, and the share of games with a wait of over 10.

        Every turn counts that begins before its player has moved, so a player who never moves counts all its turns.
        """
        self.kind.require(Ability.BOARD, "this question")
        found = self._count(self.logged_games, "moves_made = 0 and go = 0", by="own_turn > 10")
        mean, late = found.whole.of("per_game").scaled(1 / self.rules.players), found.groups.get(True)
        slow = late.of("games_with") if late else proportion(0, self.logged_games)
        return [
            replace(
                self._logged("own turns until the first move", "number", mean.clipped(1, np.inf)), axis="own turns"
            ),
            self._logged("games in which someone waits over 10 turns", "share", slow),
        ]

    @_remembered(lambda study: study._key("firings"))
    def firings(self) -> list[list[Figure]]:
        """Gives three figures for each invention: its firings in a game, the share that do nothing, and their worth."""
        by_invention, figures = np.concatenate(self._probe(inventions.firings, self.logged_games), axis=1), []
        for found in (inventions.summed_up(each, len(by_invention)) for each in by_invention):
            basis = Basis(self._unfinished(self.logged_games), found.judged_games)
            worth = Figure("worth", "points", found.worth, self.logged_games, basis, is_difference=True)
            figures.append(
                [self._logged("firings", "number", found.in_a_game), self._logged("idle", "share", found.idle), worth]
            )
        return figures

    @_remembered(lambda study: study._key("safety_blocks"))
    def safety_blocks(self) -> list[Figure]:
        """Measures how often an own pawn in the Safety Zone blocks a card: as a share of games, and in cards a game."""
        if isinstance(self.rules, BoardRules) and self.rules.stacks == "blockade":
            raise InputError("a blockade stops its owner on the track too; ask the question own-blockade instead")
        lost = np.concatenate(self._probe(probes.safety_blocks, self.logged_games))
        # If no card was ever lost, the rules most likely leave no room for it.
        bursts = Bursts(lost.sum(), lost @ lost, room=np.inf if lost.any() else 1)
        in_a_game = bursts.mean(len(lost), lost.var() / len(lost), len(lost))
        return [
            self._logged("games in which it costs someone a card", "share", proportion((lost > 0).sum(), len(lost))),
            self._logged("cards lost to it in a game", "number", in_a_game),
        ]

    @_remembered(lambda study, other: [*study._key("altered_moves"), other.identity()])
    def altered_moves(self, other: Ruleset) -> Altered | None:
        """Finds how often `other` rules would offer other moves. It gives None if they have other positions."""
        if not probes.comparable(self.rules, other):
            return None
        results = self._probe(probes.altered_moves, self.logged_games, other)
        share = proportion(sum(count for count, _ in results), self.logged_games)
        return Altered(share, self.logged_games, next((found for _, found in results if found), None))
