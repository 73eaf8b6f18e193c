import re

import pytest

from tests.project import ROOT

nbformat = pytest.importorskip("nbformat")

NOTEBOOKS = ["1_tour", "2_training", "3_advice", "4_balance", "5_study", "6_small_games"]


def read(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)


def test_every_notebook_is_listed():
    assert sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb")) == NOTEBOOKS


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_is_stored_as_one_clean_run_without_local_paths(name):
    cells = [cell for cell in read(name).cells if cell.cell_type == "code"]
    outputs = [output for cell in cells for output in cell.outputs]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert outputs
    for output in outputs:
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not re.search(r"(?<![\w<])/\w+/\w+", output.get("text") or output.data["text/plain"])


@pytest.mark.integration
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_it_runs_at_a_small_size(name, monkeypatch, tmp_path):
    nbclient = pytest.importorskip("nbclient")
    monkeypatch.setenv("CITADELS_SMALL_NOTEBOOKS", "1")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = read(name)
    shown = [bool(cell.get("outputs")) for cell in notebook.cells]
    nbclient.execute(notebook, cwd=ROOT / "notebooks")
    assert all(cell.outputs for cell, had_output in zip(notebook.cells, shown, strict=True) if had_output)
