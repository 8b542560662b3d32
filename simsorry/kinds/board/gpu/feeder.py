"""The thread that keeps a GPU playing. Any thread can hand it a batch, and all batches share the GPU's launches."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simsorry.kinds.board.gpu import window
from simsorry.kinds.board.gpu.hardware import GpuFailed, Hardware, failure_of
from simsorry.kinds.board.gpu.room import MOST_BATCHES, Booking, Room

# With fewer tasks than this for each mover, sorting games by their pawns would leave most tasks half empty.
_TASKS_WORTH_SORTING = 32
_QUEUES_OF_A_MOVER = 48  # About so many hold games at once.


@dataclass(eq=False)
class Order:
    """A batch to play. Its records are played in place, and `done` gets their counts of landings once they are back."""

    program: Any
    games: np.ndarray
    movers: Sequence[bytes]  # The image of each seat's mover.
    is_stopped: Callable[[], bool]
    sorts_finely: bool = False  # If so, games are sorted as they are in a full window, however few there are.
    done: Future[np.ndarray] = field(default_factory=Future)


class Feeder:
    """It plays the batches of one program at a time. Its thread runs only while there are some."""

    def __init__(self, hardware: Hardware) -> None:
        self.hardware, self.room = hardware, Room(hardware)
        self.failure: GpuFailed | None = None
        self._lock = threading.Lock()  # It guards `failure`, `_waiting` and `_thread`.
        self._waiting: list[Order] = []
        self._thread: threading.Thread | None = None
        self._on_the_gpu: dict[Order, Booking] = {}
        self._ended = np.zeros(MOST_BATCHES, np.uint32)

    def hand_in(self, order: Order) -> None:
        with self._lock:
            if self.failure:
                order.done.set_exception(self.failure)
                return
            self._waiting.append(order)
            if not self._thread:
                # As a daemon it cannot keep the program from ending, even if the GPU never answers.
                self._thread = threading.Thread(
                    target=copy_context().run, args=(self._feed,), name="simsorry-gpu", daemon=True
                )
                self._thread.start()

    def wait_until_idle(self, seconds: float) -> None:
        if thread := self._thread:
            thread.join(seconds)

    def _feed(self) -> None:
        try:
            self._play_until_idle()
        except Exception as error:  # The threads that wait must learn of it, and play on the CPU.
            with self._lock:
                self.failure = failure_of(error)
            for order in {*self._waiting, *self._on_the_gpu}:
                order.done.set_exception(self.failure)
            self.hardware.close()

    def _is_idle(self) -> bool:
        with self._lock:
            if not (self._waiting or self._on_the_gpu):
                self._thread = None
            return not self._thread

    def _play_until_idle(self) -> None:
        """Batches are copied in and out while the GPU plays a launch of the others."""
        arrivals: list[Order] = []
        while not self._is_idle():
            left = {order: at.games - int(self._ended[at.number]) for order, at in self._on_the_gpu.items()}
            playing = [order for order in left if left[order]]
            if playing:
                self._start_launch(playing, arrivals, sum(left.values()))
            for order in left:
                if not left[order]:
                    landings = self.room.move_out(self._on_the_gpu[order], order.games)
                    del self._on_the_gpu[order]
                    order.done.set_result(landings)
            arrivals = self._move_in()
            if playing:
                self.hardware.finish_launch()
            self.hardware.download(self._ended, self.room.addresses["ended"])

    def _move_in(self) -> list[Order]:
        """Takes the waiting batches that have the program in play, oldest first, for as long as there is room."""
        with self._lock:
            waiting = list(self._waiting)
        arrivals = []
        for order in waiting:
            program_in_play = next(iter(self._on_the_gpu), order).program
            if order.is_stopped():
                order.done.cancel()
            elif order.program is not program_in_play:
                continue
            elif booking := self.room.move_in(order.games, order.movers):
                self._on_the_gpu[order] = booking
                arrivals.append(order)
            else:
                break
            with self._lock:
                self._waiting.remove(order)
        return arrivals

    def _tasks_of_arrivals(self, arrivals: list[Order]) -> list[np.ndarray]:
        tables, entry, most = [], 0, self.room.games_in_a_task
        for order in arrivals:
            booking = self._on_the_gpu[order]
            firsts = np.arange(0, booking.games, most)
            table = np.empty((len(firsts), window.ARRIVAL_WORDS), np.uint32)
            table[:, window.ARRIVAL_BATCH] = booking.number
            table[:, window.ARRIVAL_START] = booking.start + firsts * order.games.itemsize
            table[:, window.ARRIVAL_GAMES] = np.minimum(booking.games - firsts, most)
            table[:, window.ARRIVAL_ENTRY] = entry + firsts
            tables.append(table)
            entry += booking.games
        return tables

    def _start_launch(self, playing: list[Order], arrivals: list[Order], games: int) -> None:
        room, tables = self.room, self._tasks_of_arrivals(arrivals)
        batches = np.zeros((MOST_BATCHES, window.BATCH_WORDS), np.uint32)
        for order in playing:
            booking = self._on_the_gpu[order]
            batches[booking.number, : len(booking.movers)] = booking.movers
            batches[booking.number, window.IS_WANTED] = not order.is_stopped()
        full_tasks, movers = games // room.games_in_a_task, room.movers_in_use
        head = np.zeros(window.FIRST_ARRIVAL, np.uint32)
        head[window.MOVERS_IN_USE] = movers
        head[window.SORTS_FINELY] = full_tasks > _TASKS_WORTH_SORTING * movers or playing[0].sorts_finely
        head[window.ARRIVING_GAMES] = sum(len(order.games) for order in arrivals)
        head[window.ARRIVING_TASKS] = sum(map(len, tables))
        self.hardware.upload(room.addresses["batches"], batches)
        self.hardware.upload(room.addresses["agenda"], np.concatenate([head, *tables], axis=None))
        tasks = full_tasks + min(games, movers * _QUEUES_OF_A_MOVER)
        self.hardware.start_launch(playing[0].program, room.window, tasks)
