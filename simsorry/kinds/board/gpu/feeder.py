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
_QUEUES_OF_A_MOVER = 48  # About this many of a mover's queues hold games at one time.


@dataclass(eq=False)
class Order:
    """A batch for the GPU to play. When it ends, `games` is overwritten and `done` gets the counts of landings."""

    program: Any
    games: np.ndarray
    movers: Sequence[bytes]  # It holds the image of each seat's mover.
    is_stopped: Callable[[], bool]
    sorts_finely: bool = False  # If so, games are sorted as they are in a full window, however few there are.
    done: Future[np.ndarray] = field(default_factory=Future)


class Feeder:
    """The queue of batches for a GPU, which plays those of one program at a time. Its thread ends when none is left."""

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
        """Starts launches until no batch is left. While the GPU plays some batches, others are copied in and out."""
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
        """Copies waiting batches to the GPU, oldest first, while there is room. It skips those of another program."""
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
        """Cuts the new batches into tasks for the kernel `admit`. A task is as many games as one warp takes at once.

        Each batch gets an array with a row for each of its tasks.
        """
        by_order, entry = [], 0
        most = self.room.games_in_a_task
        for order in arrivals:
            booking = self._on_the_gpu[order]
            firsts = np.arange(0, booking.games, most)
            tasks = np.empty((len(firsts), window.ARRIVAL_WORDS), np.uint32)
            tasks[:, window.ARRIVAL_BATCH] = booking.number
            tasks[:, window.ARRIVAL_START] = booking.start + firsts * order.games.itemsize
            tasks[:, window.ARRIVAL_GAMES] = np.minimum(booking.games - firsts, most)
            tasks[:, window.ARRIVAL_ENTRY] = entry + firsts
            by_order.append(tasks)
            entry += booking.games
        return by_order

    def _start_launch(self, playing: list[Order], arrivals: list[Order], games: int) -> None:
        room, arriving = self.room, self._tasks_of_arrivals(arrivals)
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
        head[window.ARRIVING_TASKS] = sum(map(len, arriving))
        self.hardware.upload(room.addresses["batches"], batches)
        self.hardware.upload(room.addresses["agenda"], np.concatenate([head, *arriving], axis=None))
        tasks = full_tasks + min(games, movers * _QUEUES_OF_A_MOVER)
        self.hardware.start_launch(playing[0].program, room.window, tasks)
