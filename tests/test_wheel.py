"""The package as users install it: from a wheel, and from a git URL."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from tests.project import ROOT

HEAD = subprocess.run(["git", "-C", ROOT, "rev-parse", "HEAD"], capture_output=True, text=True).stdout.strip()


def a_wheel(folder):
    """Built by way of the source archive, as `python -m build` does."""
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def a_git_url(folder):
    return f"git+{ROOT.as_uri()}@{HEAD}"


@pytest.mark.integration
@pytest.mark.skipif(not HEAD, reason="this is no git checkout")
@pytest.mark.parametrize("source", [a_wheel, a_git_url])
def test_an_installed_package_works_outside_the_checkout_and_records_its_commit(source, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, source(tmp_path)]
    subprocess.run(install, check=True)
    packages = ["citadels_agents", "citadels_env", "citadels_experiments"]
    assert sorted(marker.parent.name for marker in site.glob("*/py.typed")) == packages

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    assert "heuristic" in run("-m", "citadels_experiments", "tournament", "quickstart", "--out", "results")
    summary = json.loads((tmp_path / "results/summary.json").read_text())
    assert summary["games"] > 0
    assert summary["provenance"]["commit"].removesuffix("-dirty") == HEAD
    network = run("-c", "import citadels_agents; print(citadels_agents.make_agent('ppo').path)")
    assert Path(network.strip()).is_relative_to(site)


def test_the_changelog_and_the_citation_have_the_packages_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    headings = [line for line in (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines() if line.startswith("## ")]
    assert headings[0] == f"## {version}"
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))["version"] == version
