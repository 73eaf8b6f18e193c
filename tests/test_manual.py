"""The manual's examples run as written, and its links lead somewhere."""

import re

import pytest

from citadels_agents.networks.cpu_threads import torch_threads
from citadels_experiments import cli
from tests import manual
from tests.project import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


QUICK = ("bots.md", "environment.md", "observations.md")  # The rest train, or use other libraries.
WITH_PYTHON = [
    pytest.param(page, id=page.name, marks=[] if page.name in QUICK else [pytest.mark.integration])
    for page in PAGES
    if "```python" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", WITH_PYTHON)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    languages = [language for language, _ in manual.blocks(page)]
    assert languages.count("python") == page.read_text("utf-8").count("```python")
    with torch_threads(1):  # On a busy machine, torch's threads wait for each other for minutes.
        manual.follow(page, every_command=page.name in ("recipes.md", "tutorial.md"))
    for figure in re.findall(r"Open `([\w/.-]+)`", page.read_text("utf-8")) if page.name == "tutorial.md" else ():
        assert (tmp_path / figure).exists(), figure


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_within_the_project_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_readme_names_every_command():
    readme = PAGES[0].read_text("utf-8")
    assert [each.name for each in cli.build_app().registered_commands if f"`citadels {each.name}" not in readme] == []
