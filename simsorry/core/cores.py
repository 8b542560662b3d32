"""Finds how many cores this process may keep busy, which a container can limit to fewer than the machine has."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# These files give a CPU quota and its period, in version 2 of Linux's control groups and then in version 1.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def _own_groups() -> Iterator[Path]:
    """Yields the folders of this process's control groups and of all above them, since the quota of any one binds.

    Inside a container, the process's own group appears as the top folder.
    """
    for line in _MEMBERSHIP.read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (_GROUPS / top / group for top in {controllers, "cpu"} for group in (own, *own.parents))


def _quotas() -> Iterator[float]:
    """Yields each CPU quota that binds this process, in cores. A group with no limit, `max` or -1, is skipped."""
    with suppress(OSError, ValueError):
        for group in _own_groups():
            for names in _QUOTA_FILES:
                with suppress(OSError, ValueError):
                    quota, period = (int(word) for name in names for word in (group / name).read_text().split())
                    if quota > 0 and period > 0:
                        yield quota / period


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas())])
