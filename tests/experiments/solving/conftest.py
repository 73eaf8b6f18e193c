import pytest

from citadels_experiments.solving.solve import SolveConfig, solve
from tests.experiments.command_line import run


@pytest.fixture(scope="session")
def solved_tiny(tmp_path_factory):
    """The folder of `citadels solve tiny`. Tests must leave it as it is."""
    folder = tmp_path_factory.mktemp("solved") / "tiny"
    solve(SolveConfig(game={"variant": "tiny"}), folder)
    return folder


@pytest.fixture
def citadels(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, and returns its status and output."""
    monkeypatch.chdir(tmp_path)

    def run_line(line):
        status, out, err = run(capsys, *line.split())
        return status, out + err

    return run_line
