"""Finding out whether this machine has a GPU. Importing this module loads no GPU library, so it slows no run."""

import os
from importlib.util import find_spec

from simsorry.errors import InputError, quoted
from simsorry.kinds.board.gpu.hardware import Hardware, NoGpu
from simsorry.simd.jit import TESTED_NUMBA, USES_PRIVATE_NUMBA

# The kernels have run only through the stand-in. Until a real GPU has been timed, only `--device gpu` takes one.
AUTO_TAKES_A_REAL_GPU = False


def _uses_stand_in() -> bool:
    wanted = os.environ.get("SIMSORRY_GPU", "").strip()
    if wanted.lower() not in ("", "host"):
        raise InputError(f"SIMSORRY_GPU is {quoted(wanted)}; set it to host, or unset it")
    return bool(wanted)


def auto_may_find_one() -> bool:
    """Says whether `--device auto` might find a GPU. It does not ask the driver, which takes a noticeable time."""
    return _uses_stand_in() or (AUTO_TAKES_A_REAL_GPU and find_spec("cuda") is not None)


def find_hardware() -> Hardware:
    """Gives the GPU or its stand-in. If there is none that can be used, it raises NoGpu with the reason."""
    if not USES_PRIVATE_NUMBA:
        raise NoGpu(
            f"a GPU needs numba {' or '.join(TESTED_NUMBA)}, with SIMSORRY_PUBLIC_NUMBA unset; "
            "install that version, or use --device cpu"
        )
    if _uses_stand_in():
        from simsorry.kinds.board.gpu.stand_in import StandIn

        return StandIn()
    try:
        from simsorry.kinds.board.gpu.cuda import Cuda
    except ImportError:
        raise NoGpu(
            "a GPU needs the extra gpu, which has not yet been tried on a real card; "
            'run pip install ".[gpu]" in a checkout of simsorry, or use --device cpu'
        ) from None
    return Cuda()


def why_no_gpu() -> str:
    """Gives a line that says why this machine cannot play on a GPU, or an empty text if it can."""
    try:
        find_hardware()
    except NoGpu as reason:
        return str(reason)
    return ""
