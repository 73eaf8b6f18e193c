"""The style and scripts that draw a table in a browser, for the replay page and for `citadels serve`."""

from pathlib import Path

FOLDER = Path(__file__).parent
STYLE = FOLDER / "table.css"
SCRIPTS = tuple(FOLDER / f"{name}.js" for name in ("elements", "art", "chart", "table"))
"""In the order in which a page must load them."""
