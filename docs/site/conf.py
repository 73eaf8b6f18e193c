"""The manual as a site, for `make docs`. The README is its front page, and the README's links set the order."""

import importlib
import re
import shutil
from importlib import metadata
from pathlib import Path

from sphinx.application import Sphinx

project = "citadels-env"
release = metadata.version(project)
copyright = "The citadels-env contributors"

extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "README"
include_patterns = ["*.md", "docs/*.md", "docs/*.rst"]
exclude_patterns = [".*", "runs", "site"]
html_theme = "furo"
html_show_sourcelink = html_copy_source = False

myst_heading_anchors = 4  # as GitHub makes them
default_role = "code"  # Docstrings put code between single backticks.
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_inherit_docstrings = False

# autodoc adds annotations to pydantic's base class, after which our settings classes could not be defined.
for module in re.findall(r"automodule:: (\S+)", (Path(__file__).parents[1] / "api.rst").read_text("utf-8")):
    importlib.import_module(module)


def add_contents(app: Sphinx, page: str, source: list[str]) -> None:
    if page == root_doc:
        manual = source[0].partition("## Manual")[2]
        pages = dict.fromkeys(re.findall(r"\]\(([\w/]+\.(?:md|rst))\)", manual))
        source[0] += "\n".join(["", "```{toctree}", ":hidden:", *pages, "```", ""])


def add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(Path(app.outdir, "README.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_index)
