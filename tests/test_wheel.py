import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.project import ROOT


@pytest.mark.integration
def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    packages = ["citadels_agents", "citadels_env", "citadels_experiments"]
    assert sorted(marker.parent.name for marker in site.glob("*/py.typed")) == packages

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert "heuristic" in run("-m", "citadels_experiments", "tournament", "quickstart", "--out", "results")
    assert json.loads((tmp_path / "results/summary.json").read_text())["games"] > 0
    network = run("-c", "import citadels_agents; print(citadels_agents.make_agent('ppo').path)")
    assert Path(network.strip()).is_relative_to(site)
