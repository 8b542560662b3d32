"""The fields that a plug-in strategy sees in a board game. Each is an array with a row for each option."""

from functools import partial

import numpy as np

from simsorry.core.players import Decisions
from simsorry.core.plugin_fields import Field, common_fields, in_a_row, seen, still_held
from simsorry.core.position_text import MARKS
from simsorry.core.records import NO_CARD, NOBODY, sum_over_pawns, taken
from simsorry.kinds.board.rolls import dice_left
from simsorry.kinds.board.rules.actions import action_name
from simsorry.kinds.board.rules.bumping import bumped_by
from simsorry.kinds.board.rules.records import (
    FIRE_STEP,
    ICE_STEP,
    STEPS,
    TURN_ENDS,
    decision_numbers,
    loses_at_once,
    luck_marks,
    own_hands,
    seats_marked,
    steps_of,
    unseen_cards,
)
from simsorry.kinds.board.settings.cards import TOKENS
from simsorry.kinds.board.settings.ruleset import BoardRules, as_board


def _leading_first(by_seat: np.ndarray) -> np.ndarray:
    """Sorts each colour's pawns with the leading one first, so that their order does not depend on earlier moves."""
    return np.sort(by_seat, axis=2)[:, :, ::-1]


def distance_of_each(rules: BoardRules, pawns: np.ndarray) -> np.ndarray:
    """Gives each pawn's distance to Home, in one row for each position: by seat, with a seat's leading pawn first."""
    return np.array(rules.board.distances()).take(in_a_row(_leading_first(pawns)))


def _pawns(d: Decisions, before: bool) -> np.ndarray:
    return taken(d.games, d.owners)["pawns"] if before else d.options["pawns"]


def _distances(d: Decisions, own: bool, before: bool) -> np.ndarray:
    return distance_of_each(as_board(d.rules), seen(d, _pawns(d, before), own))


def _squares(d: Decisions, own: bool) -> np.ndarray:
    board, pawns = as_board(d.rules).board, _leading_first(d.options["pawns"]).astype(np.int64)
    turn_offs = np.array([board.square(colour, 0) for colour in as_board(d.rules).colours])[:, None]
    on_track = (pawns > 0) & (pawns <= board.track)
    return in_a_row(seen(d, np.where(on_track, (pawns + turn_offs) % board.track, -1), own))


def _pawn_numbers(rules: BoardRules) -> np.ndarray:
    return np.arange(rules.players * rules.pawns, dtype=np.uint8).reshape(rules.players, rules.pawns)


def _bumped(d: Decisions, own: bool) -> np.ndarray:
    by_seat = sum_over_pawns(bumped_by(d.options, _pawns(d, before=True)))
    if d.rules.has_effects:
        by_seat += d.options["aftermath"]["bumped"][:, : d.rules.players]
    return sum_over_pawns(seen(d, by_seat, own)).astype(np.int64)


def _has_mark(d: Decisions, mark: str, own: bool) -> np.ndarray:
    """Says, for each option, whether each own or each opposing colour has a shield, or a turn to lose, after it."""
    return seen(d, seats_marked(as_board(d.rules), d.options, mark), own)


def _effects(d: Decisions) -> np.ndarray:
    if not d.rules.has_effects:
        return np.zeros(len(d.options), np.int64)
    return np.asarray(d.options["aftermath"]["acted"].sum(axis=1, dtype=np.int64))


def _has_token(d: Decisions, token: str, own: bool) -> np.ndarray:
    """Says, for each option, whether each pawn has `token` ("fire" or "ice") after that option.

    With `own` it covers the chooser's own pawns, and otherwise the opposing ones, in the same order as `_distances`.
    """
    pawns = d.options["pawns"]
    carrier = d.options[token] if as_board(d.rules).tokens else np.full(len(pawns), NOBODY)
    marked = 2 * pawns.astype(np.int64) + (_pawn_numbers(as_board(d.rules)) == carrier[:, None, None])
    return in_a_row(_leading_first(seen(d, marked, own))) % 2 == 1


def _hand(d: Decisions) -> np.ndarray:
    """Gives the mover's copies of each card that are still held after the option.

    Without hands, the card that was drawn counts as held while its ice or fire is being put on a pawn. With two dice,
    the dice that are left count as held.
    """
    if as_board(d.rules).two_dice:
        return dice_left(as_board(d.rules), d.options["roll"])
    if as_board(d.rules).hand:
        return still_held(d, own_hands(d.games))
    waiting = np.where(np.isin(steps_of(as_board(d.rules), d.games), (ICE_STEP, FIRE_STEP)), d.games["card"], NO_CARD)
    return (waiting[d.owners, None] == np.arange(len(as_board(d.rules).card_names))).astype(np.int64)


_ACTION_NAMES = np.array([action_name(code) for code in range(256)])

BOARD_FIELDS: dict[str, Field] = common_fields(
    _distances,
    bumped=partial(_bumped, own=False),
    wins=lambda d: d.options["wins"] != 0,
    hand=_hand,
    decisions=lambda d: decision_numbers(as_board(d.rules), d.games),
    luck_marks=lambda d: luck_marks(as_board(d.rules), d.games),
) | {
    "own_squares": partial(_squares, own=True),
    "other_squares": partial(_squares, own=False),
    "bumped_own": partial(_bumped, own=True),
    "action": lambda d: _ACTION_NAMES[d.options["action"]],
    "effects": _effects,
    "loses": lambda d: loses_at_once(as_board(d.rules), d.options, d.movers),
    "again": lambda d: d.options["again"] != TURN_ENDS,
    "unseen": lambda d: unseen_cards(as_board(d.rules), d.games)[d.owners][:, : len(as_board(d.rules).card_names)],
    "step": lambda d: np.array(STEPS)[steps_of(as_board(d.rules), d.games)[d.owners]],
    **{
        f"{whose}_{token}": partial(_has_token, token=token, own=whose == "own")
        for whose in ("own", "other")
        for token in TOKENS
    },
    **{
        f"{whose}_{mark}": partial(_has_mark, mark=mark, own=whose == "own")
        for whose in ("own", "other")
        for mark in MARKS
    },
}
