import sys

import pytest

from citadels_experiments.benchmarks.learning import compare

pytestmark = pytest.mark.integration


def test_both_trainers_are_timed_collecting_and_end_to_end():
    pytest.importorskip("sb3_contrib")
    collecting, whole = compare(quick=True)
    for side in ("ours", "peer"):
        assert collecting[side] > whole[side] > 0  # Collecting is a part of the whole.
    assert (whole["ratio"], collecting["target"], whole["target"]) == (whole["ours"] / whole["peer"], 5, 1.5)


def test_ours_is_timed_alone_without_the_peer(monkeypatch):
    monkeypatch.setitem(sys.modules, "sb3_contrib", None)
    assert [(row["ours"] > 0, row["peer"], row["ratio"]) for row in compare(quick=True)] == [(True, None, None)] * 2
