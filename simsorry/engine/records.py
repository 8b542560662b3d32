"""The games' records as NumPy sees them."""

from functools import lru_cache
from typing import Any

import numpy as np

from simsorry.engine.layout import aligned
from simsorry.engine.rows import BLOCK
from simsorry.engine.state import KINDS, MAX_SEATS, MAY_GO_AGAIN, NO_CARD, STOP, TURN_ENDS, WON
from simsorry.engine.watch import DETAIL_WORDS
from simsorry.rules.ruleset import Rules

_GAME = [("deal", "<u4"), ("draws", "<u4"), ("turns", "<u4")]
_GAME += [(name, "u1") for name in ("seat", "card", "status", "may_stop")]
_LANDING = [(name, "u1") for name in ("pawn", "to", "first", "length")]
_MOVE: list[Any] = [(name, "u1") for name in ("action", "card", "again", "wins")]
_MOVE += [("score", "<i2"), ("spare", "<i2"), ("a", _LANDING), ("b", _LANDING)]


def _pawn_fields(rules: Rules) -> list[Any]:
    return [
        ("pawns", "u1", (rules.players, rules.pawns)),
        ("unused", "u1", (-rules.players * rules.pawns % BLOCK,)),
    ]


@lru_cache(64)
def record_type(rules: Rules, detail: bool = False) -> np.dtype:
    fields: list[Any] = [*_GAME, ("pile", "u1", (KINDS,)), *_pawn_fields(rules)]
    if rules.hand:
        fields += [("stock", "u1", (KINDS,)), ("hands", "u1", (rules.players, KINDS))]
    if detail:
        fields += [("counts", "u1", (BLOCK - 2 * MAX_SEATS,)), ("deficits", "<i2", (MAX_SEATS,))]
        fields += [("words", "<u4", (DETAIL_WORDS,))]
    return np.dtype(fields)


@lru_cache(64)
def option_type(rules: Rules) -> np.dtype:
    """A move and the pawns after it."""
    return np.dtype([*_MOVE, *_pawn_fields(rules)])


def raw(records: np.ndarray) -> np.ndarray:
    """Records as rows of bytes, which NumPy copies many times faster."""
    return np.ascontiguousarray(records).view(np.uint8).reshape(len(records), records.dtype.itemsize)


def taken(records: np.ndarray, picks: np.ndarray) -> np.ndarray:
    """`records[picks]`, as a fresh array that a batch can play."""
    copy = aligned(len(picks) * records.dtype.itemsize).view(records.dtype)
    np.take(raw(records), picks, axis=0, out=raw(copy), mode="clip")
    return copy


def copies(rules: Rules) -> np.ndarray:
    counts = np.zeros(KINDS, np.int64)
    counts[: len(rules._deck)] = [card.copies for card in rules._deck]
    return counts


def running_totals(rules: Rules, counts: np.ndarray) -> np.ndarray:
    """The form in which records keep the pile. Rows beyond the deck's kinds are never read."""
    return np.cumsum(counts, axis=-1) * (np.arange(KINDS) < len(rules._deck))


def pile_counts(rules: Rules, totals: np.ndarray) -> np.ndarray:
    return np.diff(totals.astype(np.int64), axis=-1, prepend=0) * (np.arange(KINDS) < len(rules._deck))


def new_games(rules: Rules, deals: np.ndarray, first_seat: Any = 0, detail: bool = False) -> np.ndarray:
    opening = np.zeros(1, record_type(rules, detail))
    opening["turns"], opening["card"], opening["pile"] = 1, NO_CARD, running_totals(rules, copies(rules))
    if rules.hand:
        opening["stock"] = opening["pile"]
    if rules.start_on_entry:
        opening["pawns"][:, :, 0] = rules.board.entry_progress
    games = taken(opening, np.zeros(len(deals), np.intp))
    games["deal"], games["seat"] = deals, first_seat
    return games


def unseen_cards(rules: Rules, games: np.ndarray) -> np.ndarray:
    """Copies of each kind that the mover cannot see: the pile and the other hands, taken together."""
    unseen = pile_counts(rules, games["pile"])
    if rules.hand:
        unseen += games["hands"].sum(axis=1, dtype=np.int64) - own_hands(games)
    return unseen


def own_hands(games: np.ndarray) -> np.ndarray:
    return games["hands"][np.arange(len(games)), games["seat"]]


def games_after(rules: Rules, games: np.ndarray, owners: np.ndarray, options: np.ndarray) -> np.ndarray:
    """For each option, its game as the mover knows it after the move. A batch deals the unseen cards anew."""
    after = taken(games, owners)
    if rules.hand:
        hand, rows = own_hands(after), np.arange(len(after))
        after["pile"] = running_totals(rules, unseen_cards(rules, after))
        spent = np.flatnonzero(options["action"] != STOP)
        hand[spent, options["card"][spent]] -= 1
        after["hands"] = 0
        after["hands"][rows, after["seat"]] = hand
        after["stock"] = running_totals(rules, copies(rules) - hand)
    after["pawns"], after["card"], after["turns"] = options["pawns"], NO_CARD, 1
    won = options["wins"] != 0
    after["seat"] = np.where(won, after["seat"], next_seats(rules, after["seat"], options))
    after["status"] = won * WON
    after["may_stop"] = (options["again"] == MAY_GO_AGAIN) * 255
    return after


def next_seats(rules: Rules, movers: Any, options: np.ndarray) -> np.ndarray:
    return (movers + (options["again"] == TURN_ENDS)) % rules.players
