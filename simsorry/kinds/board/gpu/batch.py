"""A batch of board games on the GPU. If the GPU fails, the processor plays the same games."""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from simsorry.core.devices import Device, lending_the_core
from simsorry.core.game_kind import Ended
from simsorry.core.luck import Key
from simsorry.core.players import Player, Stopped, check_stop
from simsorry.errors import InputError
from simsorry.kinds.board.gpu.engine import Engine, landings_when_played
from simsorry.kinds.board.gpu.finding import auto_may_find_one, find_hardware
from simsorry.kinds.board.gpu.hardware import GpuFailed, NoGpu, failure_of
from simsorry.kinds.board.settings.ruleset import BoardRules

_preparing = threading.Lock()  # While one thread compiles or tries a program, the others wait for its result.
_engine: Engine | None = None


def _working_engine() -> Engine:
    """Gives the engine of this process, which stays open between calls. If it has failed, the GPU is opened afresh."""
    global _engine
    if not _engine or _engine.feeder.failure:
        hardware = find_hardware()
        try:
            _engine = Engine(hardware)
        except Exception:
            hardware.close()
            raise
    return _engine


def _engine_for(device: Device, rules: BoardRules) -> Engine | None:
    """Gives an engine that is ready for these rules, or None if the processor is to play them."""
    with _preparing:
        check_stop()
        if not device.wants_gpu or (device.wanted == "auto" and not auto_may_find_one()):
            return None
        try:
            if _engine and _engine.feeder.failure and device.gpu_name:
                raise _engine.feeder.failure
            engine = _working_engine()
            engine.prepare(rules)
        except NoGpu:  # `auto` may find no GPU, and so may one worker of a cluster whose other workers have one.
            device.wanted = "cpu"
            return None
        except (Stopped, InputError):
            raise
        except Exception as error:
            device.give_up_gpu(str(failure_of(error)))
            return None
        return engine


def started_on_gpu(
    device: Device,
    rules: BoardRules,
    players: Sequence[Player],
    new_games: Callable[[], np.ndarray],
    key: Key,
    on_cpu: Callable[[], Ended],
) -> Callable[[], Ended]:
    """Hands the games to the GPU, and gives a function that waits for them.

    `on_cpu` must play the same games on the processor. It is used if there is no GPU, or if the GPU fails.
    """
    if not (engine := _engine_for(device, rules)) or not len(games := new_games()):
        return on_cpu
    orders, device.gpu_name = engine.start(rules, players, games, key), engine.hardware.name

    def wait() -> Ended:
        try:
            with lending_the_core():
                return Ended(games, landings_when_played(rules, orders))
        except GpuFailed as failure:
            device.give_up_gpu(str(failure))
            return on_cpu()

    return wait
