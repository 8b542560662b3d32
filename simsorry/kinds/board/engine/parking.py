"""Board games that are played only as far as their next choice, so that Python can keep them between two."""

from collections.abc import Sequence

import numpy as np

from simsorry.core.game_kind import Moves
from simsorry.core.luck import Key
from simsorry.core.players import Decisions, Piece, Player, in_order
from simsorry.core.records import raw
from simsorry.kinds.board.engine import loop, stepping
from simsorry.kinds.board.engine.batch import BUDGET, BoardBatch
from simsorry.kinds.board.rules.actions import most_options
from simsorry.kinds.board.rules.records import option_type, record_type
from simsorry.kinds.board.settings.ruleset import BoardRules
from simsorry.simd.jit import address_of
from simsorry.simd.layout import aligned

_LOGGED_AT_ONCE = 1 << 12


class BoardStepper(BoardBatch):
    """An engine that plays board games up to the next choice that its caller must make, and then returns.

    It works on a copy of up to `size` game records, and keeps none of them between two calls.
    """

    def __init__(self, rules: BoardRules, players: Sequence[Player], size: int, key: Key, logs: bool) -> None:
        record = record_type(rules)
        super().__init__(rules, players, aligned((size + 1) * record.itemsize).view(record), key)
        tile, offers = self.tile, self.tile.offers
        self._make_offers()
        tile.offer, tile.recall = (address_of(each, self.handle) for each in (stepping.park, stepping.recall_parked))
        offers.parks, offers.spare_record = True, size * record.itemsize
        tile.queues.sorted_from = size  # The queues drain in every call, and more of them would mean emptier tiles.
        for name in ("asked", "first_row", "answers"):
            self._bind(offers, name, np.zeros(size + 1, np.uint32))
        self._spare_marks = np.zeros(most_options(rules), np.bool_)
        self._drained = self._start_log(_LOGGED_AT_ONCE) if logs else None
        self.moves: list[Moves] = []

    def _handed_out(self) -> Piece:
        offers, arrays = self.tile.offers, self.tile.arrays
        games, rows, offers.game_count, offers.row_count = offers.game_count, offers.row_count, 0, 0
        counts = np.diff(arrays["first_row"][:games].astype(np.intp), append=rows)
        return (
            arrays["asked"][:games].astype(np.intp) // self.games.dtype.itemsize,
            counts,
            raw(arrays["rows"][:rows]).copy(),
        )

    def to_choices(self, games: np.ndarray, firsts: np.ndarray, best: np.ndarray) -> Decisions:
        tile, count, runs, state = self.tile, len(games), [], loop.UNDER_WAY
        raw(self.games)[:count] = raw(games)
        tile.games, tile.queues.admitted, tile.arrays["answers"][:count] = count, 0, firsts + 1
        self._bind(tile.offers, "best", np.concatenate([best, self._spare_marks]))
        while state != loop.FINISHED:
            state = loop.advance(self.handle, BUDGET)
            runs.append(self._handed_out())
            if self._drained:
                self.moves.append(self._drained())
        raw(games)[:] = raw(self.games)[:count]
        return in_order(self.rules, self.key, games, runs, option_type(self.rules))
