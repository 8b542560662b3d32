"""`FileGame` plays any game that is written as a file. It has no knowledge of any one game."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.game_kind import MoveColumn, Record
from simsorry.core.players import Decisions
from simsorry.core.plugin_fields import Field, clockwise
from simsorry.core.records import field_of, taken
from simsorry.core.seats import COLOURS
from simsorry.core.setting_text import value_text
from simsorry.small_game_driver.file_code import code_of
from simsorry.small_game_driver.file_rules import FileRules, OwnRules
from simsorry.small_game_driver.game import SmallGame
from simsorry.small_game_driver.game_code import GameCode
from simsorry.small_game_driver.peeking import check_no_peeking


class Sight(NamedTuple):
    """A position of a game that is written as a file."""

    state: np.ndarray  # This holds the one record of the state.
    viewer: int  # This seat chooses next.


class FileGame(SmallGame):
    rules: FileRules
    distance_unit = "distance to go"
    observed_range = (-32767, 32767)  # An observation has 16 bits for each number.
    turns_go_round = False

    @property
    def code(self) -> GameCode:
        return code_of(self.rules.file, isinstance(self.rules, OwnRules))

    @property
    def has_own_expert(self) -> bool:
        return bool(self.rules.file.hook("score"))

    @property
    def judge(self) -> str:
        return "expert" if self.has_own_expert else "greedy"

    def opening_state(self) -> np.ndarray:
        return np.array([(*self.rules.file.opening.values(), 0)], self.code.state)

    def new_games(self, deals: np.ndarray, first_seat: int | np.ndarray = 0, detail: bool = False) -> np.ndarray:
        if isinstance(self.rules, OwnRules) and self.rules.file.hook("hide"):
            _check_once(self.rules)
        return super().new_games(deals, first_seat, detail)

    def settings_in_numbers(self) -> dict[str, Any]:
        return self.rules.as_the_code_reads

    @property
    def favours_a_colour(self) -> bool:
        tables = [each for each in self.rules.own_settings.values() if isinstance(each, dict) and COLOURS[0] in each]
        return any(len({table.get(colour) for colour in self.rules.seats}) > 1 for table in tables)

    # What a seat can know.

    def as_seen(self, states: np.ndarray, viewers: np.ndarray) -> np.ndarray:
        states = taken(states, np.arange(len(states)))
        if self.rules.file.hook("hide"):
            self.code.hide_each(states, self._settings, viewers.astype(np.int64))
        return states

    def hide(self, games: np.ndarray) -> None:
        if self.rules.file.hook("hide"):
            games["state"], games["has_rolled"] = self.as_seen(field_of(games, "state"), games["seat"]), 0

    def games_after(self, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
        after = super().games_after(games, owners, options)
        after["state"] = self.as_seen(field_of(after, "state"), games["seat"][owners])
        return after

    def reveal(self, games: np.ndarray, options: np.ndarray) -> None:
        games["state"] = options["state"]

    def observed(self, games: np.ndarray, viewers: np.ndarray) -> dict[str, np.ndarray]:
        file, players, groups = self.rules.file, self.rules.players, {}
        states = self.as_seen(field_of(games, "state"), viewers)
        for name in file.observed:
            values = (
                clockwise(states[name][:, :players], viewers, range(players)) if name in file.by_seat else states[name]
            )
            groups[name] = values.reshape(len(games), -1).clip(*self.observed_range)
        return groups

    def _state_before(self, decisions: Decisions) -> np.ndarray:
        states = self.as_seen(field_of(decisions.games, "state"), decisions.games["seat"])
        return taken(states, decisions.owners)[list(self.rules.file.opening)]  # The driver's own field is left out.

    @property
    def plugin_fields(self) -> Mapping[str, Field]:
        return {**super().plugin_fields, "state": self._state_before}

    @property
    def move_columns(self) -> Mapping[str, MoveColumn]:
        # A file does not say what Home is, so a count of what is there would be no answer.
        columns = super().move_columns.items()
        return {name: each for name, each in columns if not (name.startswith("could_") or name.endswith("_home"))}

    # Words.

    @cached_property
    def _plain_settings(self) -> SimpleNamespace:
        return SimpleNamespace(**self.rules.as_the_code_reads)

    def _plain(self, state: Any) -> SimpleNamespace:
        parts = {name: np.array(state[name], np.int64) for name in self.rules.file.opening}
        return SimpleNamespace(**{name: part if part.ndim else int(part) for name, part in parts.items()})

    def position_of(self, record: Record) -> Sight:
        viewer = record["seat" if "seat" in (record.dtype.names or ()) else "next"]
        return Sight(np.array([record["state"]]), int(viewer))

    def _drawn(self, state: Record) -> str:
        file, plain = self.rules.file, self._plain(state)
        if file.hook("picture"):
            return str(file.call("picture", plain, self._plain_settings))
        parts = {name: np.array(getattr(plain, name)) for name in file.observed}
        parts |= {name: parts[name][: self.rules.players] for name in file.by_seat & parts.keys()}
        return " ".join(f"{name}={value_text(part.tolist())}" for name, part in parts.items())

    def position_text(self, position: Sight) -> str:
        return "; ".join(" ".join(line.split()) for line in self._drawn(position.state[0]).splitlines() if line.strip())

    def picture(self, position: Sight | None) -> str:
        return self._drawn((self.opening_state() if position is None else position.state)[0])

    def picture_in_play(self, position: Sight) -> str:
        return self._drawn(self.as_seen(position.state, np.array([position.viewer]))[0])

    def seen_text(self, game: Record) -> str:
        return self.picture_in_play(self.position_of(game))

    def move_in_words(self, game: Record, option: Record) -> tuple[str, str]:
        file, move = self.rules.file, int(option["card"])
        if not file.hook("words"):
            return file.moves[move], file.moves[move]
        [seen] = self.as_seen(np.array([game["state"]]), np.array([game["seat"]]))
        words = file.call("words", self._plain(seen), self._plain_settings, int(game["seat"]), move)
        return file.moves[move], " ".join(str(words or file.moves[move]).split())


@lru_cache(256)
def _check_once(rules: OwnRules) -> None:
    check_no_peeking(FileGame(rules))
