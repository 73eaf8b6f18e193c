import runpy

import numpy as np
import pytest

from citadels_experiments.tournament import run_tournament
from tests.project import ROOT

EXAMPLE = str(ROOT / "examples/psro.py")


def test_the_mixture_of_an_uneven_cycle_is_its_equilibrium():
    rock_paper_scissors = np.array([[0, -0.1, 0.2], [0.1, 0, -0.3], [-0.2, 0.3, 0]])
    assert runpy.run_path(EXAMPLE)["equilibrium"](rock_paper_scissors) == pytest.approx([3 / 6, 2 / 6, 1 / 6])


@pytest.mark.integration
def test_the_population_grows_and_enters_a_tournament(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", [EXAMPLE, "--rounds=3", "--samples=500", "--games=20", f"--out={tmp_path}"])
    runpy.run_path(EXAMPLE, run_name="__main__")
    results = run_tournament(tmp_path / "tournament.yaml", tmp_path / "games", overrides=["games=24"])
    assert len(results.summary["agents"]) == 3
