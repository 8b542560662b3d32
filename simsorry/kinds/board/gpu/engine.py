"""The engine of one GPU. It compiles, loads and tests each of its programs when some rules first need it."""

import atexit
from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from simsorry.core.luck import Key
from simsorry.core.players import Player, check_stop, stop_event
from simsorry.core.records import raw, taken
from simsorry.kinds.board.engine import setup
from simsorry.kinds.board.engine.batch import BoardBatch
from simsorry.kinds.board.gpu import trial
from simsorry.kinds.board.gpu.building import cached, code_for
from simsorry.kinds.board.gpu.feeder import Feeder, Order
from simsorry.kinds.board.gpu.hardware import GpuFailed, Hardware
from simsorry.kinds.board.gpu.movers import blank_mover, mover_images, own_memory
from simsorry.kinds.board.rules.records import counted_squares
from simsorry.kinds.board.rules.tile import USUAL
from simsorry.kinds.board.settings.ruleset import BoardRules

LARGEST_ORDER = 1 << 19  # A batch of more games than this is cut up, so that several always fit on the GPU at once.
_POLL_SECONDS = 0.1
_EXIT_SECONDS = 2


class _Needs(NamedTuple):
    """What a set of rules needs of a GPU's program. Rules with the same needs share one program and one trial."""

    build: tuple[str, ...]
    own_bytes: int
    unusual: tuple[str, ...]  # These numbers of the rules have rare values, so the kernels take rarer paths.


@lru_cache(64)
def _needs_of(rules: BoardRules) -> _Needs:
    tile = blank_mover(rules).tile
    unusual = tuple(name for name, usual in USUAL.items() if getattr(tile.rules, name) != usual)
    return _Needs(setup.build_for(tile), own_memory(rules).size, unusual)


def landings_when_played(rules: BoardRules, orders: Sequence[Order]) -> np.ndarray:
    """Waits until the GPU has played the batches in `orders`, and gives how often each square was landed on.

    It raises GpuFailed if the GPU could not finish them.
    """
    futures = [order.done for order in orders]
    while wait(futures, _POLL_SECONDS).not_done:
        check_stop()
    check_stop()  # The games of a batch that was stopped come back half played.
    return np.asarray(np.sum([future.result() for future in futures], axis=0)[: counted_squares(rules)])


class Engine:
    def __init__(self, hardware: Hardware) -> None:
        self.hardware, self.feeder = hardware, Feeder(hardware)
        self._programs: dict[tuple[tuple[str, ...], int], Any] = {}
        self._trusted: dict[_Needs, Any] = {}
        # The driver must not be taken down in the middle of a call. Batches that were stopped leave within a launch.
        atexit.register(self.feeder.wait_until_idle, _EXIT_SECONDS)

    def _hand_in(self, whole: Order) -> list[Order]:
        firsts = range(0, len(whole.games), LARGEST_ORDER)
        orders = [replace(whole, games=whole.games[first : first + LARGEST_ORDER], done=Future()) for first in firsts]
        for order in orders:
            self.feeder.hand_in(order)
        return orders

    def _order(self, program: Any, rules: BoardRules, players: Sequence[Player], games: np.ndarray, key: Key) -> Order:
        movers = mover_images(self.feeder.room, rules, players, games.dtype, key)
        return Order(program, games, movers, stop_event().is_set)

    def _loaded(self, build: tuple[str, ...], own_bytes: int) -> Any:
        def assemble() -> bytes:
            return self.hardware.assemble(code_for(self.hardware.target, build), own_bytes)

        if (build, own_bytes) not in self._programs:
            machine_code = cached("machine-code", (self.hardware.identity, build, own_bytes), assemble)
            self._programs[build, own_bytes] = self.hardware.load(machine_code, own_bytes)
        return self._programs[build, own_bytes]

    def _pass_the_trial(self, program: Any, rules: BoardRules) -> bool:
        """Plays the trial games on the GPU and on the processor, and raises GpuFailed if any byte ends differently."""
        for number, (players, games) in enumerate(trial.trial_batches(rules)):
            twins = taken(games, np.arange(len(games)))
            order = self._order(program, rules, players, games, trial.KEY)
            orders = self._hand_in(replace(order, sorts_finely=number == 0))
            batch = BoardBatch(rules, players, twins, trial.KEY)
            batch.play()
            landings, expected = landings_when_played(rules, orders), batch.landings()
            if (raw(games) != raw(twins)).any() or (expected is not None and (landings != expected).any()):
                raise GpuFailed("its trial games differ from the processor's")
        return True

    def prepare(self, rules: BoardRules) -> None:
        """Loads the program for these rules, and puts it through its trial. Only one thread may call this at a time.

        The cache remembers that a trial was passed, for this GPU, driver and code.
        """
        needs = _needs_of(rules)
        if needs not in self._trusted:
            program = self._loaded(needs.build, needs.own_bytes)
            key = self.hardware.identity, tuple(needs), trial.GAMES
            cached("trial", key, lambda: self._pass_the_trial(program, trial.trial_rules(rules)))
            self._trusted[needs] = program

    def start(self, rules: BoardRules, players: Sequence[Player], games: np.ndarray, key: Key) -> list[Order]:
        """Begins to play the games, which will change their records, and returns at once. `prepare` must come first."""
        return self._hand_in(self._order(self._trusted[_needs_of(rules)], rules, players, games, key))
