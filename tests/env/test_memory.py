import sys

import pytest

from citadels_env import BatchEnv
from citadels_env.common import memory

MB = 10**6


@pytest.fixture
def container(tmp_path, monkeypatch):
    def make(membership, files):
        for name, text in {"cgroup": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
        monkeypatch.setattr(memory, "_MEMBERSHIP", tmp_path / "cgroup")

    return make


def version_2(folder, limit):
    return {
        f"{folder}/memory.max": limit,
        f"{folder}/memory.current": 30 * MB,
        f"{folder}/memory.stat": f"anon {20 * MB}\ninactive_file {10 * MB}",
    }


VERSION_1 = {
    "memory/memory.limit_in_bytes": 50 * MB,
    "memory/memory.usage_in_bytes": 30 * MB,
    "memory/memory.stat": f"total_inactive_file {10 * MB}",
}


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", version_2(".", 50 * MB)),
        ("0::/job/step", version_2("job", 50 * MB) | version_2("job/step", "max")),
        ("4:memory:/docker/seen-only-from-outside\n1:cpu:/\n0::/", VERSION_1),
    ],
)
def test_a_containers_limit_counts_and_its_file_cache_does_not(container, membership, files):
    container(membership, files)
    assert memory.available_bytes() == 30 * MB
    memory.check_memory(30 * MB, "envs=1")
    with pytest.raises(ValueError, match=r"envs=9 needs 1\.0 GiB"):
        memory.check_memory(2**30, "envs=9")
    with pytest.raises(memory.TooLargeError):
        BatchEnv(100_000)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces it")
def test_a_limit_on_address_space_counts():
    process = memory.psutil.Process()
    before = process.rlimit(memory.psutil.RLIMIT_AS)
    process.rlimit(memory.psutil.RLIMIT_AS, (process.memory_info().vms + 200 * MB, before[1]))
    try:
        assert memory.available_bytes() < 250 * MB
    finally:
        process.rlimit(memory.psutil.RLIMIT_AS, before)
