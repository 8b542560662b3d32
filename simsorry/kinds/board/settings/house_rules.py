"""Every plain setting, with its classic value and what else it may be."""

from dataclasses import Field, dataclass, field, fields
from typing import Any

from simsorry import inputs
from simsorry.kinds.board.settings.board import COLOURS, RIDERS

MAX_PAWNS = 32  # Of all players.


def _one_of(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


def _between(low: int, high: int, default: int) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Settings:
    """The engine sees each by the same name: a flag as 0 or 1, a word as its place among the choices."""

    players: int = _between(2, len(COLOURS), default=4)
    pawns: int = _between(1, 8, default=4)
    hand: int = _between(0, 8, default=0)
    teams: bool = False
    start_on_entry: bool = False
    start_move: str = _one_of("enter", "count")
    overshoot: str = _one_of("blocked", "home", "bounce")
    jump_own: bool = True
    land_on_own: str = _one_of("blocked", "bump")
    leave_safety: bool = True
    back_past_entry: bool = True
    slide_riders: str = _one_of("board", *RIDERS)
    slide_bumps_own: bool = True
    swapped_pawn_slides: bool = True
    swap_optional: bool = True
    must_move: bool = True
    may_pass_turn_off: bool = False
    again_when_stuck: bool = True
    reshuffle: str = _one_of("empty", "always")
    max_turns: int = _between(1, 1_000_000, default=10_000)
    scoring: bool = False
    bonus_stacks: bool = False
    points_per_home_pawn: int = _between(0, 1000, default=0)
    tokens: bool = False
    pawns_to_win: int = _between(0, 8, default=0)
    places: bool = False
    clear_entry: bool = False
    must_start: bool = False
    must_bump: bool = False
    tries: int = _between(1, 10, default=1)
    tries_closed_up: bool = False
    # A new setting goes here, last, and its default must leave every game as it is.

    @property
    def _sides(self) -> int:
        """How many players or teams compete. Seat `s` belongs to side `s % _sides`."""
        return 2 if self.teams else self.players

    @property
    def _pawns_needed(self) -> int:
        """In Home, for a side to win."""
        return self.pawns_to_win or self.pawns * self.players // self._sides


SETTINGS: dict[str, Field[Any]] = {setting.name: setting for setting in fields(Settings)}
# Runs, default folders and solutions are named by their settings. These always count; a later one only if it is set.
FIRST_SETTINGS = list(SETTINGS)[: list(SETTINGS).index("points_per_home_pawn") + 1]
ALIASES = {"player_count": "players", "pawns_per_player": "pawns"}


def read_setting(name: str, value: Any) -> Any:
    allowed = SETTINGS[name].metadata
    if "choices" in allowed:
        return inputs.choice(value, f"{name} value", allowed["choices"])
    if "range" in allowed:
        return inputs.whole(value, name, *allowed["range"])
    return inputs.flag(value, name)


def setting_code(name: str, value: Any) -> int:
    choices = SETTINGS[name].metadata.get("choices")
    return choices.index(value) if choices else int(value)
