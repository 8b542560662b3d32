"""A trial that refuses a user's game whose moves look at what the mover cannot see.

Players try moves out before they choose, so such a move would show them hidden cards.
"""

from typing import TYPE_CHECKING

import numpy as np

from simsorry.core.players import Player
from simsorry.core.records import field_of, joined

if TYPE_CHECKING:
    from simsorry.small_game_driver.file_game import FileGame

_GAMES, _CHOICES, _AT_ONCE = 16, 400, 4


def check_no_peeking(kind: "FileGame") -> None:
    """Lists the moves of some choices with and without what `hide` removes, and compares what they lead to."""
    players, file = [Player()] * kind.rules.players, kind.rules.file
    _, before, _ = next(kind.batch(players, kind.set_up(np.arange(_GAMES), 0, False), (0, 0)).log())
    before = before[:: len(before) // _CHOICES + 1].copy()
    hidden = before.copy()
    hidden["state"] = kind.as_seen(field_of(before, "state"), before["seat"])
    true, blind = (
        joined([kind.options(games[at : at + _AT_ONCE]).options.copy() for at in range(0, len(games), _AT_ONCE)])
        for games in (before, hidden)
    )
    if not np.array_equal(true["move"], blind["move"]):
        raise file.fault_in("legal", "looks at what `hide` removes; allow the same moves whatever is hidden")
    is_alike = all(np.array_equal(true[name], blind[name]) for name in ("next", "winner"))
    if not (is_alike and np.array_equal(kind.standing(true), kind.standing(blind))):
        raise file.fault_in(
            "play",
            "or `distance` looks at what `hide` removes, which players could then see by trying moves; "
            "let `play` only note the move, and let `chance` turn the cards up",
        )
