"""The fields that a plug-in sees in a board game."""

from functools import partial

import numpy as np

from simsorry.board.actions import action_name
from simsorry.board.records import FIRE_STEP, ICE_STEP, STEPS, TURN_ENDS, luck_marks, own_hands, steps_of, unseen_cards
from simsorry.playing.players import Decisions
from simsorry.playing.records import NO_CARD, NOBODY
from simsorry.playing.view import Field, common_fields, pawns_seen, seats_seen, still_held
from simsorry.rules.cards import TOKENS


def _steps(d: Decisions, own: bool, before: bool) -> np.ndarray:
    # A sort of its own for each colour keeps the columns independent of how the position arose.
    pawns = np.sort(pawns_seen(d, before)[:, seats_seen(d, own)], axis=2)[:, :, ::-1]
    return np.array(d.rules.board.distances()).take(pawns.reshape(len(pawns), -1))


def _squares(d: Decisions, own: bool) -> np.ndarray:
    board, seats = d.rules.board, seats_seen(d, own)
    pawns = np.sort(d.options["pawns"][:, seats], axis=2)[:, :, ::-1].astype(np.int64)
    turn_offs = np.array([board.square(d.rules._colours[seat], 0) for seat in seats])[:, None]
    on_track = (pawns > 0) & (pawns <= board.track)
    return np.where(on_track, (pawns + turn_offs) % board.track, -1).reshape(len(pawns), -1)


def _bumped(d: Decisions, own: bool) -> np.ndarray:
    before, total = pawns_seen(d, before=True), np.zeros(len(d.options), np.int64)
    moved = d.options["a"]["pawn"], d.options["b"]["pawn"]
    for seat in seats_seen(d, own):
        for pawn in range(d.rules.pawns):
            number = seat * d.rules.pawns + pawn
            was_out = (before[:, seat, pawn] != 0) | (moved[0] == number) | (moved[1] == number)
            total += was_out & (d.options["pawns"][:, seat, pawn] == 0)
    return total


def _has_token(d: Decisions, token: str, own: bool) -> np.ndarray:
    """In the order of `_steps`."""
    pawns = d.options["pawns"]
    carrier = d.options[token] if d.rules.tokens else np.full(len(pawns), NOBODY)
    marked = 2 * pawns.astype(np.int64) + (np.arange(pawns[0].size) == carrier[:, None]).reshape(pawns.shape)
    return np.sort(marked[:, seats_seen(d, own)], axis=2)[:, :, ::-1].reshape(len(pawns), -1) % 2 == 1


def _hand(d: Decisions) -> np.ndarray:
    """Without hands, only a card whose token is being put is still held."""
    if d.rules.hand:
        return still_held(d, own_hands(d.games))
    waiting = np.where(np.isin(steps_of(d.rules, d.games), (ICE_STEP, FIRE_STEP)), d.games["card"], NO_CARD)
    return (waiting[d.owners, None] == np.arange(len(d.rules._kinds))).astype(np.int64)


_ACTION_NAMES = np.array([action_name(code) for code in range(256)])

BOARD_FIELDS: dict[str, Field] = common_fields(
    _steps,
    bumped=partial(_bumped, own=False),
    wins=lambda d: d.options["wins"] != 0,
    hand=_hand,
    luck_marks=lambda d: luck_marks(d.rules, d.games),
) | {
    "own_squares": partial(_squares, own=True),
    "other_squares": partial(_squares, own=False),
    "bumped_own": partial(_bumped, own=True),
    "action": lambda d: _ACTION_NAMES[d.options["action"]],
    "again": lambda d: d.options["again"] != TURN_ENDS,
    "unseen": lambda d: unseen_cards(d.rules, d.games)[d.owners][:, : len(d.rules._kinds)],
    "step": lambda d: np.array(STEPS)[steps_of(d.rules, d.games)[d.owners]],
    **{
        f"{whose}_{token}": partial(_has_token, token=token, own=whose == "own")
        for whose in ("own", "other")
        for token in TOKENS
    },
}
