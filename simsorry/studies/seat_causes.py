"""Why a seat wins more or less than its fair share: the order of play, or what else sets that seat apart.

The same colour always moves first, so ordinary games cannot tell the two apart. Here each colour moves first in an
equal share of the games. Wins that are counted by colour then owe nothing to the order, and wins that are counted by
the order of play owe nothing to the colour.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from simsorry.core.luck import key_for
from simsorry.core.ruleset import Ruleset
from simsorry.games.whole_games import play_games
from simsorry.kinds.board import BoardRules
from simsorry.kinds.registry import kind_of
from simsorry.stats.figures import Basis, Figure
from simsorry.stats.intervals import FIXED, proportion
from simsorry.strategies.base import Strategy

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

# A seat's lot is what sets it apart from the others, beside the order of play: where it sits round the board ("place"),
# where its pawns begin ("opening") or, in Express, how often the dice show its colour.
Lot = Literal["place", "opening", "place and opening", "colour"]


@dataclass(frozen=True)
class SeatCauses:
    """How far the seats are from a fair share of wins through the order of play alone, and through all else alone.

    All else is what `lot` names, such as where the players sit. The lists are in order of play.
    """

    by_order: list[Figure]  # These are the worths of going first, second and so on.
    by_lot: list[Figure]  # These are the worths of each side's lot. There are none if `lot` is None.
    lot: Lot | None  # It is None if only the order of play sets the seats apart.


def side_names(rules: Ruleset) -> list[str]:
    """Names each side by its colours, such as "red" or "red and yellow", in order of play."""
    return [" and ".join(rules.seats[side :: rules.side_count]) for side in range(rules.side_count)]


def sit_evenly(rules: BoardRules) -> bool:
    """Says whether every player is equally far from the next one round the board."""
    colours = rules.colours
    return len({(colours[seat] - colours[seat - 1]) % rules.board.sides for seat in range(rules.players)}) == 1


def lot_of(rules: Ruleset) -> Lot | None:
    """Names what sets the seats apart beside the order of play, or gives None if nothing does.

    It is where they sit round the board ("place"), where their pawns begin ("opening"), both of those, or their
    "colour".
    """
    if not isinstance(rules, BoardRules):
        return "colour" if kind_of(rules).favours_a_colour else None
    if len({tuple(sorted(pawns)) for pawns in rules.first_pawns}) > 1:
        return "opening" if sit_evenly(rules) else "place and opening"
    return None if sit_evenly(rules) else "place"


def order_label(side: int) -> str:
    return f"going {ORDINALS[side]}"


def wins_in_every_order(shared: tuple[Ruleset, Strategy, int, None], deals: range) -> np.ndarray:
    """Plays deals in which the seats take turns to begin. Row 0 has the wins by order of play, and row 1 by colour."""
    rules, strategy, seed, _ = shared
    numbers = np.array(deals)
    first = (numbers % rules.players).astype(np.int8)
    players = [strategy.player(rules)] * rules.players
    winner = play_games(rules, players, numbers, key_for(seed, "every order"), first_seat=first).columns["winner"]
    first, winner = first[winner >= 0], winner[winner >= 0]
    return np.array(
        [np.bincount(seat % rules.side_count, minlength=rules.side_count) for seat in (winner - first, winner)]
    )


def causes_from(rules: Ruleset, wins: np.ndarray, games: int) -> SeatCauses:
    """Splits the seats' gaps from a fair share of wins into what the order of play causes and what the colour does.

    `wins` is the sum of `wins_in_every_order` over all `games` games. The intervals all hold together.
    """
    lot, finished = lot_of(rules), int(wins[0].sum())
    basis = Basis(proportion(games - finished, games), finished)
    confidence = FIXED.shared_by(wins.size)

    def gaps(labels: Sequence[str], counts: np.ndarray) -> list[Figure]:
        shares = [proportion(count, finished, confidence) for count in counts.tolist()]
        return [
            Figure(label, "points", share.scaled(1, -1 / rules.side_count), games, basis, is_difference=True)
            for label, share in zip(labels, shares, strict=True)
        ]

    by_order = gaps([order_label(side) for side in range(rules.side_count)], wins[0])
    return SeatCauses(by_order, gaps([f"the {lot} of {side}" for side in side_names(rules)], wins[1]), lot)
