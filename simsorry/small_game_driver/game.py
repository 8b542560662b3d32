"""`SmallGame` meets the interface of a kind of game, given only that game's rules and words."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from simsorry import inputs
from simsorry.core.game_kind import GameKind, MoveColumn, Numbering, Position, Record, Words
from simsorry.core.layers import ALIASES
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Player
from simsorry.core.plugin_fields import Field, clockwise, common_fields, seen
from simsorry.core.records import NOBODY, PLAYING, WON, field_of, taken
from simsorry.core.ruleset import Ruleset
from simsorry.core.rulings import Ruling
from simsorry.core.setting_text import settings_text, value_text
from simsorry.core.settings import setting_code
from simsorry.errors import InputError, quoted
from simsorry.small_game_driver.batch import SmallBatch, SmallStepper
from simsorry.small_game_driver.choosing import greedy_score
from simsorry.small_game_driver.game_code import GameCode
from simsorry.small_game_driver.records import as_one_record

_BYTES_IN_A_BATCH = 1 << 23


class SmallGame(GameKind):
    """The base class of a kind of game whose rules are a few plain functions on one record of state.

    A subclass supplies `code` (those functions), `distance_unit`, `position_text` and `move_in_words`. The rest has
    defaults. A position is the record of state, unless the subclass overrides `position_of`.
    """

    @property
    @abstractmethod
    def code(self) -> GameCode: ...

    def opening_state(self) -> np.ndarray:
        """Gives an array of one record, with the state in which every game begins. By default it is all zeros."""
        return np.zeros(1, self.code.state)

    def settings_in_numbers(self) -> dict[str, Any]:
        """Gives what the compiled rules know as their settings, as numbers and arrays of them."""
        return {name: setting_code(each, getattr(self.rules, name)) for name, each in self.rules.settings().items()}

    @cached_property
    def _settings(self) -> np.ndarray:
        return as_one_record(self.settings_in_numbers())

    # Playing.

    @property
    def most_in_a_batch(self) -> int:
        return _BYTES_IN_A_BATCH // self.code.records.game.itemsize

    def set_up(self, deals: np.ndarray, first_seat: int | np.ndarray, detail: bool) -> np.ndarray:
        first = np.zeros(1, self.code.records.game)
        first["state"], first["turns"], first["answer"] = self.opening_state(), 1, -1
        games = taken(first, np.zeros(len(deals), np.intp))
        games["deal"], games["seat"] = deals, first_seat
        return games

    def batch(self, players: Sequence[Player], games: np.ndarray, key: Key) -> SmallBatch:
        return SmallBatch(self.rules, self.code, self._settings, players, games, key)

    def stepper(self, players: Sequence[Player], size: int, key: Key, logs: bool = False) -> SmallStepper:
        return SmallStepper(self.batch(players, np.zeros(0, self.code.records.game), key), logs)

    # Choosing.

    def options(self, games: np.ndarray, scorer: Player | None = None) -> Decisions:
        unasked = games.copy()
        unasked["answer"] = -1
        return self.batch([Player()] * self.rules.players, unasked, (0, 0)).offered()

    def scores(self, decisions: Decisions) -> np.ndarray:
        distances, movers = self._distances(decisions.options).astype(np.int64), decisions.movers
        own = distances[np.arange(len(movers)), movers]
        return np.asarray(greedy_score(own, distances.sum(axis=1), self.rules.players))

    def own_scores(self, decisions: Decisions) -> np.ndarray:
        states, scores = (
            taken(field_of(decisions.games, "state"), decisions.owners),
            np.empty(len(decisions.options), int),
        )
        self.code.score_each(states, self._settings, decisions.movers, decisions.options["move"].astype(int), scores)
        return scores

    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        after = taken(games, owners)
        owner = np.where(after["asked_by"], after["asked_by"] - 1, after["seat"])
        keeps_the_turn = (options["next"] == owner) | (options["is_asked"] != 0)
        after["asked_by"] = (owner + 1) * options["is_asked"]
        after["go"] = np.where(keeps_the_turn, after["go"] + 1, 0)
        after["dice_rolled"] = np.where(keeps_the_turn, after["dice_rolled"], 0)
        after["state"], after["seat"] = options["state"], options["next"]
        after["turns"], after["has_rolled"], after["answer"] = 1, 0, -1
        after["status"] = np.where(options["winner"] == NOBODY, PLAYING, WON)
        return after

    def _distances_seen(self, decisions: Decisions, own: bool, before: bool) -> np.ndarray:
        distances = self._distances(decisions.games)[decisions.owners] if before else self._distances(decisions.options)
        return seen(decisions, distances, own).astype(np.int64)

    @property
    def plugin_fields(self) -> Mapping[str, Field]:
        return common_fields(
            self._distances_seen,
            bumped=lambda d: np.zeros(len(d.options), np.int64),
            wins=lambda d: d.options["winner"] == d.movers,
            hand=lambda d: np.zeros((len(d.options), len(self.rules.card_names)), np.int64),
            decisions=lambda d: d.games["draws"],
        )

    def numbering(self) -> Numbering:
        """Numbers each option by its card, so that a learning agent can pick a move by number.

        A game in which one card can be played in several ways overrides this.
        """
        return Numbering(self.rules.card_names, lambda d: d.options["card"].astype(np.int64))

    # Measuring.

    def _distances(self, records: np.ndarray, state: str = "state") -> np.ndarray:
        distances = np.empty((len(records), self.rules.players), np.int16)
        self.code.measure(field_of(records, state), self._settings, distances)
        return distances

    def _at_home(self, distances: np.ndarray) -> np.ndarray:
        return np.maximum(self.rules.pawns_needed - distances, 0).astype(np.int8)

    def standing(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = self._distances(records)
        return self._at_home(distances), distances

    def cards_played(self, games: np.ndarray) -> np.ndarray:
        return games["draws"].astype(np.int32)

    @property
    def move_columns(self) -> Mapping[str, MoveColumn]:
        def card(rows: np.ndarray) -> Words:
            return Words(self.rules.card_names, rows["card"])

        def could_play(number: int, rows: np.ndarray) -> np.ndarray:
            return rows["could"] & (1 << number) != 0

        def own_distance(rows: np.ndarray, state: str = "state") -> np.ndarray:
            return self._distances(rows, state)[np.arange(len(rows)), rows["seat"]]

        def reached_home(rows: np.ndarray) -> np.ndarray:
            return np.maximum(self._at_home(own_distance(rows, "state_after")) - self._at_home(own_distance(rows)), 0)

        def lead(rows: np.ndarray) -> np.ndarray:
            others = clockwise(self._distances(rows), rows["seat"], range(1, self.rules.players))
            return others.min(axis=1) - own_distance(rows)

        return {
            **{f"could_{name}": partial(could_play, number) for number, name in enumerate(self.rules.card_names)},
            "card": card,
            "action": card,
            "options": lambda rows: rows["options"],
            "reached_home": reached_home,
            "at_home": lambda rows: self._at_home(own_distance(rows)),
            "distance": own_distance,
            "lead": lead,
            "rank": lambda rows: 1 + (self._distances(rows) < own_distance(rows)[:, None]).sum(axis=1),
        }

    # Words and pictures.

    def position_of(self, record: Record) -> Position:
        return record["state"]

    def picture(self, position: Position | None) -> str:
        return self.position_text(self.position_of(self.new_games(np.arange(1))[0]) if position is None else position)

    def rulings(self) -> dict[str, Ruling]:
        """Gives every rule that can be looked up, by its topic. By default those are the settings."""
        values = self.rules.setting_values
        rulings = [Ruling(name, f"What is {name}?", f"{name} is {value_text(v)}", v) for name, v in values.items()]
        players, turns = self.rules.players, self.rules.max_turns
        rulings += [
            Ruling("players", "How many can play?", f"{players} play, in turn and clockwise", players),
            Ruling(
                "max_turns",
                "Is there a limit to a game's length?",
                f"a game with no winner after turn {turns} is recorded as unfinished",
                turns,
                "silent",
                "No sheet has a limit; it is there so that every simulation ends.",
            ),
        ]
        return {each.topic: each for each in rulings}

    def ruling(self, topic: object) -> Ruling:
        name, rulings = ALIASES.get(inputs.key_of(topic), inputs.key_of(topic)), self.rulings()
        if name not in rulings:
            raise InputError(
                f"{self.rules.title} has no board, and so no look-up for {quoted(name)}; it has {', '.join(rulings)}"
            )
        return rulings[name]

    def differences_from(self, other: Ruleset) -> list[list[str]]:
        here, there = self.rulings(), type(self)(other).rulings()
        return [
            [
                name if isinstance(here[name].value, dict) else settings_text({name: here[name].value}),
                here[name].in_force,
                there[name].in_force,
            ]
            for name in self.rules.setting_values
            if here[name].value != there[name].value
        ]
