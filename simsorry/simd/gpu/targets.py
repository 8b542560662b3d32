"""The constants that the process that compiles a GPU's code and the process that runs it must agree on."""

import re

HOST = "host"  # This target runs the GPU's code on this processor.
# These are the targets for real GPUs, each with its version of PTX. Later GPUs can run the code of earlier ones.
PTX_VERSIONS = {"sm_70": "+ptx70", "sm_90": "+ptx80"}
THREADS_IN_A_BLOCK = 128
MOST_OWN_BYTES = 256 * 1024

_OWN_MEMORY = re.compile(rb"(__local_depot\d+)\[(\d+)\]")


def with_own_bytes(ptx: bytes, size: int) -> bytes:
    """Changes the PTX so that each thread has only `size` bytes of its own, as many as the rules in play need.

    NVIDIA's driver reserves that memory for every thread that the GPU can hold. The code is compiled once, for the
    largest size, and the part that is cut off here is only room for more options.
    """
    assert {int(found) for _, found in _OWN_MEMORY.findall(ptx)} == {MOST_OWN_BYTES}, "a thread keeps only its tile"
    return _OWN_MEMORY.sub(rb"\1[%d]" % size, ptx)
