"""The GPU's memory for the games in play, and which batch or seat's player (`Mover`) has each part of it.

It takes about 700 MB. The driver reserves the threads' own memory besides.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simsorry.kinds.board.gpu import window
from simsorry.kinds.board.gpu.hardware import Hardware
from simsorry.kinds.board.gpu.window import Mover, Window
from simsorry.simd.gpu.image import image_of, size_of
from simsorry.simd.layout import Memory
from simsorry.simd.toolchain import GPU_LANES

MOST_GAMES = 1 << 22
MOST_BATCHES = 512
MOST_MOVERS = 1024
RECORD_BYTES = 1 << 29
_BLANK_BYTES = 1024  # The first record stays all zeros, and no record is longer than this.


@dataclass
class Booking:
    """The part of the GPU's memory that one batch occupies."""

    number: int
    start: int  # The batch's first record lies at this offset.
    size: int
    games: int
    movers: list[int]  # It holds the number of each seat's mover.


class Room:
    """The GPU's memory, shared out among batches of games.

    Only the thread that keeps the GPU playing (see feeder.py) may book parts of it or copy to it.
    """

    def __init__(self, hardware: Hardware) -> None:
        self.hardware, self.games_in_a_task = hardware, GPU_LANES << hardware.warp_bits
        queues, full_tasks = MOST_MOVERS << window.QUEUE_BITS, MOST_GAMES // self.games_in_a_task
        lengths = {
            "movers": MOST_MOVERS,
            "agenda": window.FIRST_ARRIVAL + (full_tasks + MOST_BATCHES) * window.ARRIVAL_WORDS,
            "batches": MOST_BATCHES * window.BATCH_WORDS,
            "ended": MOST_BATCHES,
            "counts": window.COUNT_WORDS,
            "sizes": queues * window.SIZE_SPACING,
            "first_slots": queues,
            "tasks": (full_tasks + queues) * window.TASK_WORDS,
            # The entries of games that have just ended are still there when new games arrive in their room.
            **dict.fromkeys(("entry_start", "entry_batch", "entry_queue", "entry_rank"), 2 * MOST_GAMES),
            **dict.fromkeys(("slot_start", "slot_batch"), MOST_GAMES),
        }
        struct = Window.create()
        struct.warp_bits = hardware.warp_bits
        self.addresses: dict[str, int] = {}
        for name, length in lengths.items():
            self.addresses[name] = hardware.allocate(length * size_of(Window.fields[name].item, Memory.SHARED).image)
            getattr(struct, name)[:] = self.addresses[name], length
        self.window = hardware.allocate(image_of(struct).nbytes)
        hardware.upload(self.window, image_of(struct))
        self._records = hardware.allocate(RECORD_BYTES)
        self._landings = hardware.allocate(MOST_BATCHES * window.LANDING_SQUARES * 8)
        self._bookings: dict[int, Booking] = {}
        self._movers: dict[bytes, int] = {}  # It gives the number of each mover in use, by its image.
        self._seats_of_movers = Counter[int]()

    def bind(self, tile: Any) -> None:
        """Writes into `tile` the GPU's addresses of the game records and of the counts of landings on each square."""
        tile.records[:] = self._records, RECORD_BYTES
        tile.watch.counters[:] = self._records, RECORD_BYTES // 4
        tile.watch.landings[:] = self._landings, MOST_BATCHES * window.LANDING_SQUARES

    @property
    def movers_in_use(self) -> int:
        """Gives one more than the highest index of any `Mover` (a seat's player with its rules) that is on the GPU.

        The kernels need look no further than that.
        """
        return max(self._movers.values(), default=-1) + 1

    def _free_start(self, size: int) -> int | None:
        start = _BLANK_BYTES
        for booking in sorted(self._bookings.values(), key=lambda booking: booking.start):
            if booking.start - start >= size:
                break
            start = booking.start + booking.size
        return start if start + size <= RECORD_BYTES else None

    def _number_of(self, image: bytes) -> int:
        if image not in self._movers:
            number = next(number for number in range(MOST_MOVERS) if not self._seats_of_movers[number])
            address = self.addresses["movers"] + number * size_of(Mover.numba_type).image
            self.hardware.upload(address, np.frombuffer(image, np.uint8))
            self._movers[image] = number
        self._seats_of_movers[self._movers[image]] += 1
        return self._movers[image]

    def _landings_of(self, booking: Booking) -> int:
        return self._landings + booking.number * window.LANDING_SQUARES * 8

    def move_in(self, games: np.ndarray, movers: Sequence[bytes]) -> Booking | None:
        """Copies a batch's records, and the bytes of each seat's `Mover` struct, to the GPU, and gives where they lie.

        It gives None if there is no room until another batch has moved out.
        """
        start = self._free_start(games.nbytes)
        if (
            start is None
            or len(self._bookings) == MOST_BATCHES
            or len(self._movers) + len(movers) > MOST_MOVERS
            or sum(booking.games for booking in self._bookings.values()) + len(games) > MOST_GAMES
        ):
            return None
        number = next(number for number in range(MOST_BATCHES) if number not in self._bookings)
        booking = Booking(number, start, games.nbytes, len(games), [self._number_of(image) for image in movers])
        self._bookings[number] = booking
        self.hardware.upload(self._records + start, games)
        self.hardware.upload(self.addresses["ended"] + 4 * number, np.zeros(1, np.uint32))
        self.hardware.upload(self._landings_of(booking), np.zeros(window.LANDING_SQUARES, np.int64))
        return booking

    def move_out(self, booking: Booking, games: np.ndarray) -> np.ndarray:
        """Copies a batch's records back into `games`, frees its room, and gives its counts of landings."""
        landings = np.empty(window.LANDING_SQUARES, np.int64)
        self.hardware.download(games, self._records + booking.start)
        self.hardware.download(landings, self._landings_of(booking))
        del self._bookings[booking.number]
        self._seats_of_movers.subtract(booking.movers)
        self._movers = {image: number for image, number in self._movers.items() if self._seats_of_movers[number]}
        return landings
