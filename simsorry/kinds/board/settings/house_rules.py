"""Every setting of the board games, with its classic value and the other values that it may have."""

from dataclasses import Field, dataclass, fields
from typing import Any

from simsorry.core.seats import COLOURS
from simsorry.core.settings import between, one_of
from simsorry.kinds.board.settings.board import RIDERS
from simsorry.kinds.board.settings.effects import MAX_COUNT

MAX_PAWNS = 32  # This limits the pawns of all players together.


@dataclass(frozen=True)
class Settings:
    """The settings of a board game. The engine reads each by name: a flag as 0 or 1, a word as its choice's index."""

    players: int = between(2, len(COLOURS), default=4)
    pawns: int = between(1, 8, default=4)
    hand: int = between(0, 8, default=0)
    teams: bool = False
    start_on_entry: bool = False
    start_move: str = one_of("enter", "count")
    overshoot: str = one_of("blocked", "home", "bounce")
    jump_own: bool = True
    land_on_own: str = one_of("blocked", "bump", "stack")
    leave_safety: bool = True
    back_past_entry: bool = True
    slide_riders: str = one_of("board", *RIDERS)
    slide_bumps_own: bool = True
    swapped_pawn_slides: bool = True
    swap_optional: bool = True
    must_move: bool = True
    may_pass_turn_off: bool = False
    again_when_stuck: bool = True
    reshuffle: str = one_of("empty", "always")
    max_turns: int = between(1, 1_000_000, default=10_000)
    scoring: bool = False
    bonus_stacks: bool = False
    points_per_home_pawn: int = between(0, 1000, default=0)
    tokens: bool = False
    pawns_to_win: int = between(0, 8, default=0)
    places: bool = False
    clear_entry: bool = False
    must_start: bool = False
    must_bump: bool = False
    tries: int = between(1, 10, default=1)
    tries_closed_up: bool = False
    time_limit: int = between(0, 1_000_000, default=0)
    stacks: str = one_of("open", "guarded", "block", "blockade")
    share_safe: bool = False
    start_bumps: bool = False
    again_after_bump: bool = False
    again_after_home: bool = False
    streak_limit: int = between(0, 100, default=0)
    streak_penalty: bool = False
    two_dice: bool = False
    undersides: bool = False
    bump_bonus: int = between(0, MAX_COUNT, default=0)
    home_bonus: int = between(0, MAX_COUNT, default=0)
    # A new setting goes here, last, and its default must leave every game as it is.


SETTINGS: dict[str, Field[Any]] = {setting.name: setting for setting in fields(Settings)}
# Runs, default folders and solutions are named after their rules. These settings always count towards the name, and a
# later one counts only if it differs from its default.
FIRST_SETTINGS = list(SETTINGS)[: list(SETTINGS).index("points_per_home_pawn") + 1]
