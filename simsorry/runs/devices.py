"""Reads the option `--device`, and refuses a GPU for work that cannot run on one."""

from collections.abc import Iterable

from simsorry import inputs
from simsorry.core.devices import DEVICES, Device
from simsorry.core.ruleset import Ruleset
from simsorry.errors import InputError
from simsorry.kinds.board import auto_may_find_one, why_no_gpu
from simsorry.kinds.registry import kind_of
from simsorry.strategies.base import Strategy
from simsorry.strategies.devices import runs_on_gpu


def read_device(device: object, cluster: object = None, client: object = None) -> Device:
    """Gives the device that the user asked for, and refuses a GPU that this machine does not have.

    With a cluster it is the workers that need the GPU, so they are checked later, once they are connected.
    """
    wanted = inputs.choice(device, "device", DEVICES)
    if cluster is not None or client is not None:
        return Device(wanted)
    if wanted == "gpu" and (reason := why_no_gpu()):
        raise InputError(reason)
    return Device("cpu" if wanted == "auto" and not auto_may_find_one() else wanted)


def check_gpu_can_play(device: Device, rules: Ruleset, strategies: Iterable[Strategy] = ()) -> None:
    """With `--device gpu`, refuses the rules and strategies that only the CPU can play."""
    if device.wanted != "gpu":
        return
    if reason := kind_of(rules).why_not_on_gpu():
        raise InputError(f"{reason}; drop --device gpu")
    for strategy in strategies:
        if not runs_on_gpu(rules, [strategy]):
            raise InputError(f"a GPU plays only random and weights, and not {strategy.name}; drop --device gpu")


def cpu_only(device: object, work: str) -> str:
    """Checks the option `--device` for work that only a CPU can do: it refuses "gpu", and otherwise gives "cpu".

    `work` names that work in the error.
    """
    if inputs.choice(device, "device", DEVICES) == "gpu":
        raise InputError(f"{work} runs only on the CPU; drop --device gpu")
    return "cpu"
