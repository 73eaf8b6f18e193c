import sys

import pytest

from citadels_experiments.benchmarks.learning import compare, network_table, two_threads
from citadels_experiments.benchmarks.timing import QUICK

pytestmark = pytest.mark.integration


def test_both_trainers_are_timed_collecting_and_end_to_end():
    pytest.importorskip("sb3_contrib")
    collecting, whole, sparse, _, beside_peer, *parts, own, mmd, rnad, rnad_alone = compare(quick=True)
    assert [(row["ratio"] > 0, row["target"]) for row in (own, mmd, rnad_alone)] == [(True, 0.6)] * 3
    assert rnad["peer"] == own["peer"]
    for side in ("ours", "peer"):
        assert collecting[side] > whole[side] > 0  # Collecting is a part of the whole.
    assert (whole["ratio"], collecting["target"], whole["target"]) == (whole["ours"] / whole["peer"], 5, 1.5)
    assert beside_peer["ours"] == sparse["ours"] and beside_peer["peer"] > 0
    for side in ("ours", "peer"):
        assert sum(part[side] for part in parts) == pytest.approx(1e9 / sparse[side])


def test_ours_is_timed_alone_without_the_peer(monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    assert [(row["ours"] > 0, row["peer"], row["ratio"]) for row in compare(quick=True)[:2]] == [(True, None, None)] * 2


def test_threads_and_the_shipped_network_are_timed():
    assert [(row["ratio"] > 0, row["target"]) for row in (two_threads(QUICK), network_table(QUICK))] == [
        (True, 1.6),
        (True, 1),
    ]
