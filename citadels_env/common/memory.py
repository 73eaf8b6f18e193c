"""How much memory this process may still take, so that a job that cannot fit is refused before it starts."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
# By controller: the files of the limit and of the use, and the line of memory.stat with what the kernel can take back.
_VERSIONS = {
    "": ("memory.max", "memory.current", "inactive_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file"),
}


class TooLargeError(MemoryError, ValueError):
    """What was asked for would not fit in memory."""


def available_bytes() -> int:
    """The least that the machine, a container or batch job, and `ulimit -v` leave."""
    return max(min([psutil.virtual_memory().available, *_left_in_cgroups(), *_left_to_map()]), 0)


def check_memory(needed: float, what: str) -> None:
    """Raise unless `needed` bytes are to be had. `what` names the setting, as in `envs=4,096`."""
    if needed > (available := available_bytes()):
        raise TooLargeError(
            f"{what} needs {needed / 2**30:,.1f} GiB of memory, but {available / 2**30:,.1f} GiB is free"
        )


def _left_in_cgroups() -> Iterator[int]:
    """A limit may sit on any group above ours, and a container sees its own group as the root."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _VERSIONS:
            continue
        limit, used, reclaimable = _VERSIONS[controller]
        group = Path(path.lstrip("/"))
        for folder in (_CGROUPS / controller / each for each in (group, *group.parents)):
            with suppress(OSError, ValueError):  # There is no such group here, or its limit is "max".
                left = int((folder / limit).read_text()) - int((folder / used).read_text())
                statistics = dict(row.split() for row in (folder / "memory.stat").read_text().splitlines())
                yield left + int(statistics.get(reclaimable, 0))


def _left_to_map() -> Iterator[int]:
    if hasattr(psutil, "RLIMIT_AS"):  # Linux and FreeBSD
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms
