"""The exact solution of small two-player games, by value iteration on a lower and an upper bound.

A state is where the mover's and the opponent's pawns stand before the draw. With `reshuffle = "always"` nothing else
matters. The engine lists every move once, and each sweep then runs over that list.
"""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import numpy as np

from simsorry.context import notices, progress
from simsorry.errors import InputError
from simsorry.files import cache_folder, fingerprint
from simsorry.kinds.board import TURN_ENDS, BoardRules, deck_copies, new_games, options_of
from simsorry.simd.jit import kernel, wide
from simsorry.strategies.archives import read_archive, write_archive
from simsorry.strategies.valued import CERTAIN, Valued, views
from simsorry.versions import ENGINE_VERSION

TOLERANCE = 2e-5
MAX_SWEEPS = 5000
MAX_BYTES = 1_500_000_000
_ROUNDING = 2e-6  # Each bound is widened by this much, because the sums are kept in single precision.
# A listed move is the new index of the mover's pawns, with these flags. After a bump the opponent's index follows.
_INDEX, _AGAIN, _BUMPS, _LAST = 0x1FFF, 0x2000, 0x4000, 0x8000


def _index(pawns: np.ndarray) -> np.ndarray:
    """Gives one number to each way in which a colour's one or two pawns can stand, whatever their order."""
    first, last = pawns[..., 0].astype(np.int64), pawns[..., -1].astype(np.int64)
    high = np.maximum(first, last)
    return first if pawns.shape[-1] == 1 else high * (high + 1) // 2 + np.minimum(first, last)


def check_solvable(rules: BoardRules) -> None:
    if rules.tokens or rules.tries > 1:
        name, off = ("tokens", "false") if rules.tokens else ("tries", 1)
        raise InputError(f"solving cannot follow {name}; set {name}={off}, or measure with `simsorry compare`")
    if rules.stacking or rules.streak_limit:
        name, off = ("stacks", "land_on_own=blocked") if rules.stacking else ("streak_limit", "streak_limit=0")
        raise InputError(f"solving cannot follow {name}; set {off}, or measure with `simsorry compare`")
    if rules.has_aftermath:
        name = rules.inventions[0].key if rules.has_effects else "time_limit"
        raise InputError(f"solving cannot follow {name}; do without it, or measure with `simsorry compare`")
    ways = math.comb(rules.board.home + rules.pawns, rules.pawns)
    states = ways**rules.players * views(rules)
    size = states * (
        16 + 3 * sum(1 + bool(card.or_forward) + card.split * card.forward + 2 * card.swap for card in rules.deck)
    )
    if rules.players != 2 or rules.pawns > 2 or size > MAX_BYTES or ways > _INDEX:
        raise InputError(
            f"solving {rules.players} players with {rules.pawns} pawns would take {states:.1e} positions and "
            f"{size / 1e9:.3g} GB; the limit is 2 players, 2 pawns and {MAX_BYTES / 1e9} GB"
        )
    if rules.hand or rules.reshuffle != "always":
        raise InputError("solving needs every draw to be alike; add --set reshuffle=always, with no hand")


def _have_won(rules: BoardRules, pawns: np.ndarray) -> np.ndarray:
    return np.asarray((pawns >= rules.board.goal).sum(axis=-1) >= rules.pawns_needed)


def _possible(rules: BoardRules, mover: int, own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Gives a boolean for each placing of the opponent's pawns in `others`: whether it can occur together with `own`.

    `own` holds the progress of the pawns of the seat `mover`. A position can occur if nobody has won yet and no two
    pawns share a square.
    """
    board = rules.board

    def squares(seat: int, pawns: np.ndarray) -> np.ndarray:
        on_track = (pawns > 0) & (pawns <= board.track)
        return np.where(on_track, (pawns + board.square(rules.colours[seat], 0)) % board.track, -1 - seat)

    def playable(pawns: np.ndarray) -> np.ndarray:
        stacked = (pawns[..., 0] == pawns[..., -1]) & (pawns[..., 0] % board.home > 0) & (rules.pawns > 1)
        return ~stacked & ~_have_won(rules, pawns) & (pawns.max(axis=-1) <= board.farthest)

    shared = (squares(mover, own)[:, None, None] == squares(1 - mover, others).T).any(axis=(0, 1))
    return playable(own) & playable(others) & ~shared


def _moves_from(rules: BoardRules, mover: int, own: np.ndarray, others: np.ndarray) -> np.ndarray:
    cards = len(rules.deck)
    games = new_games(rules, np.zeros(len(others) * cards, np.int64), mover)
    games["card"] = np.tile(np.arange(cards), len(others))
    games["pawns"][:, mover], games["pawns"][:, 1 - mover] = own, np.repeat(others, cards, axis=0)
    found = options_of(rules, games)
    theirs = _index(found.options["pawns"][:, 1 - mover])
    bumps = theirs != _index(others)[found.owners // cards]
    moves = _index(found.options["pawns"][:, mover]) | bumps * _BUMPS | (found.options["again"] != TURN_ENDS) * _AGAIN
    moves[found.firsts + found.counts - 1] |= _LAST
    return np.stack([moves, theirs], axis=1)[np.stack([np.ones_like(bumps), bumps], axis=1)].astype(np.uint16)


@kernel
def _sweep_row(moves: Any, others: Any, odds: Any, own: int, to_move: Any, moved: Any, moved_other: Any) -> float:
    """Does one step of value iteration for the states in which the pawns of the player to move have the index `own`.

    It updates the lower and upper bounds on the chance of winning in `to_move`, and gives the widest gap between them.
    `others` holds the indexes of the opponent's placings, `odds` the chance of each card, and `moves` the packed legal
    moves. `moved` and `moved_other` hold the bounds as each player sees them just after moving, so that reads run along
    a row.
    """
    at, widest = 0, 0.0
    for other in others:
        low = high = 0.0
        for chance in odds:
            best_low = best_high = np.float32(0)
            move = 0
            while not move & _LAST:
                move, theirs = moves[at], wide(other)
                at += 1
                if move & _BUMPS:
                    theirs = wide(moves[at])
                    at += 1
                bounds = to_move if move & _AGAIN else moved
                best_low = max(best_low, bounds[move & _INDEX, theirs, 0])
                best_high = max(best_high, bounds[move & _INDEX, theirs, 1])
            low += chance * best_low
            high += chance * best_high
        to_move[own, other, 0], to_move[own, other, 1] = low, high
        moved_other[other, own, 0], moved_other[other, own, 1] = 1 - high, 1 - low
        widest = max(widest, high - low)
    return widest


@dataclass(frozen=True, eq=False)
class Perfect(Valued):
    """The strategy that plays by the exact solution."""

    stored_as = "perfect"
    chances: np.ndarray  # This is the mover's chance, indexed by view, own pawns and the opponent's pawns.
    opening: tuple[float, float]  # These are the bounds on the first player's chance at the start of the game.
    gap: float  # This is the widest gap between the two bounds of any position.
    sweeps: int

    @property
    def cost(self) -> int:
        return 2

    def evaluate(self, rules: BoardRules, positions: np.ndarray, to_move: np.ndarray, viewer: np.ndarray) -> np.ndarray:
        index, rows = _index(positions["pawns"]), np.arange(len(positions))
        view = to_move % len(self.chances)
        chance = self.chances[view, index[rows, to_move], index[rows, 1 - to_move]].astype(np.int64)
        return np.where(viewer == to_move, chance, CERTAIN - chance)


ABOUT = "Plays the exact solution: two players, one or two pawns, and reshuffle = always."


def _solve(rules: BoardRules) -> Perfect:
    ways = np.array(list(combinations_with_replacement(range(rules.board.home + 1), rules.pawns)))
    ways = ways[np.argsort(_index(ways))]
    count, rows = views(rules), []
    with progress("Listing moves", count * len(ways), "rows") as advance:
        for own in reversed(range(len(ways))):  # Sweeping backwards from the end of the game settles soonest.
            for mover in range(count):
                others = np.flatnonzero(_possible(rules, mover, ways[own], ways))[::-1].astype(np.uint16)
                if len(others):
                    rows.append((mover, own, others, _moves_from(rules, mover, ways[own], ways[others])))
                advance(1)
    to_move = np.empty((count, len(ways), len(ways), 2), np.float32)
    won = _have_won(rules, ways)
    to_move[:] = (0, 1)
    to_move[:, :, won] = 0
    to_move[:, won] = 1
    moved = to_move.copy()
    odds = deck_copies(rules)[: len(rules.deck)] / deck_copies(rules).sum()
    gap, sweeps, settled = 1.0, 0, False
    with progress("Solving", None, "sweeps") as advance:
        while gap > TOLERANCE and sweeps < MAX_SWEEPS and not settled:
            before = to_move[:, ::7, ::7].copy()
            gap = max(
                _sweep_row(moves, others, odds, own, to_move[mover], moved[mover], moved[(mover + 1) % count])
                for mover, own, others, moves in rows
            )
            # Where perfect players can stall for ever, the bounds stop moving before they meet.
            settled = sweeps > 50 and np.abs(to_move[:, ::7, ::7] - before).max() < 1e-7
            sweeps += 1
            advance(1)
    del rows, moved
    low, high = to_move[0, *_index(new_games(rules, np.zeros(1, np.int64))["pawns"][0])].tolist()
    chances = np.rint(to_move.mean(axis=3) * CERTAIN).astype(np.int32)
    return Perfect(
        "perfect", ABOUT, chances, (max(low - _ROUNDING, 0), min(high + _ROUNDING, 1)), gap + 2 * _ROUNDING, sweeps
    )


def solution_path(rules: BoardRules) -> Path:
    # The file keeps the bounds of the opening position, so another opening needs a file of its own.
    opening = [rules.first_pawns] if rules.opening else []
    return cache_folder() / "solved" / f"{fingerprint([ENGINE_VERSION, rules.identity_of_play(), *opening])[:24]}.npz"


def _kept(rules: BoardRules, path: Path) -> Perfect | None:
    kept = read_archive(path)
    ways = math.comb(rules.board.home + rules.pawns, rules.pawns)
    if not {"table", "summary"} <= kept.keys() or kept.get("key", path.stem) != path.stem:
        return None
    if (kept["table"].shape, kept["summary"].shape) != ((views(rules), ways, ways), (4,)):
        return None
    low, high, gap, sweeps = kept["summary"].tolist()
    return Perfect("perfect", ABOUT, kept["table"], (low, high), gap, int(sweeps))


def solved(rules: BoardRules) -> Perfect:
    """Gives the strategy that plays these rules perfectly, by solving them or by reading a cached solution."""
    check_solvable(rules)
    path = solution_path(rules)
    if perfect := _kept(rules, path):
        return perfect
    if rules.pawns > 1:
        notices.info("Solving these rules. It takes a few minutes, and is kept for next time.")
    perfect = _solve(rules)
    summary = [*perfect.opening, perfect.gap, perfect.sweeps]
    try:
        write_archive(path, {"key": path.stem, "table": perfect.chances, "summary": summary})
    except (OSError, InputError):
        notices.info(f"Cannot keep the solution in {path.parent}; set SIMSORRY_CACHE to a writable folder.")
    return perfect
