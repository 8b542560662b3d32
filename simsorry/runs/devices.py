"""Reading `--device`, and refusing a GPU for work that cannot run on one."""

from collections.abc import Iterable

from simsorry import inputs
from simsorry.errors import InputError
from simsorry.games.kinds import kind_of
from simsorry.gpu.finding import auto_may_find_one, why_no_gpu
from simsorry.playing.devices import DEVICES, Device
from simsorry.rules.ruleset import Rules
from simsorry.runs.plan import Cell
from simsorry.strategies.base import Strategy


def read_device(device: object, cluster: object = None, client: object = None) -> Device:
    """With a cluster it is the workers that need a GPU, and they are asked once they are connected."""
    wanted = inputs.choice(device, "device", DEVICES)
    if cluster is not None or client is not None:
        return Device(wanted)
    if wanted == "gpu" and (reason := why_no_gpu()):
        raise InputError(reason)
    return Device("cpu" if wanted == "auto" and not auto_may_find_one() else wanted)


def runs_on_gpu(cells: Iterable[Cell]) -> bool:
    return all(
        kind_of(cell.rules).runs_on_gpu([strategy.player(cell.rules) for strategy in cell.strategies]) for cell in cells
    )


def check_gpu_can_play(device: Device, rules: Rules, strategies: Iterable[Strategy] = ()) -> None:
    """With `--device gpu`, refuses the rules and strategies that only the CPU can play."""
    if device.wanted != "gpu":
        return
    kind = kind_of(rules)
    if reason := kind.why_not_on_gpu():
        raise InputError(f"{reason}; drop --device gpu")
    for strategy in strategies:
        if not kind.runs_on_gpu([strategy.player(rules)]):
            raise InputError(f"a GPU plays only random and weights, and not {strategy.name}; drop --device gpu")


def refuse_gpu(device: object, work: str) -> None:
    """For a call whose games are all played on the CPU."""
    if inputs.choice(device, "device", DEVICES) == "gpu":
        raise InputError(f"{work} runs only on the CPU; drop --device gpu")
