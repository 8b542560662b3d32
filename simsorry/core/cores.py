"""How many cores this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# By the version of control groups: the files that give a quota and its period.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def _own_groups() -> Iterator[Path]:
    """With the groups above them, since the quota of any one binds. A container sees its own as the top."""
    for line in _MEMBERSHIP.read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (_GROUPS / top / group for top in {controllers, "cpu"} for group in (own, *own.parents))


def _quotas() -> Iterator[float]:
    """In cores. No limit is written as `max` or as -1."""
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
