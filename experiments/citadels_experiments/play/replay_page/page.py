"""Put the scenes, the style and the script into one file."""

import base64
import hashlib
import json
from pathlib import Path
from typing import Any

import jinja2

from citadels_env import Replay
from citadels_env.common.names import whole_number
from citadels_env.positions import schema
from citadels_experiments.play.display import drawing
from citadels_experiments.play.display.guide import page_guide
from citadels_experiments.play.display.notes import search_source
from citadels_experiments.play.display.words import one_line, seat_names
from citadels_experiments.play.replay_files import options_of
from citadels_experiments.play.replay_page.scenes import scenes

_FOLDER = Path(__file__).parent
_MARK = b'<meta name="generator" content="citadels replay">'


def render_page(
    replay: Replay, seat: int | None = None, title: str = "Citadels replay", is_served: bool = False
) -> str:
    """The page, with a view of all cards and one for each seat. With `seat`, it holds only what that seat knew.

    A page that `is_served` has a link back to its table.
    """
    players = len(replay.names)
    viewers = [None, *range(players)] if seat is None else [whole_number(seat, "seat", 0, players - 1)]
    pool: dict[str, int] = {}  # Most parts of a scene recur in other steps and views, so each is stored once.
    steps = [
        [[pool.setdefault(_json(part), len(pool)) for part in scene] for scene in step]
        for step in scenes(replay, viewers)
    ]
    uniques = schema.checked(replay.frames[0].position)["uniques"]
    data = page_guide(options_of(replay), seat_names(replay.names), uniques if isinstance(uniques, list) else []) | {
        "search_source": search_source(replay),
        "viewers": viewers,
        "steps": steps,
        "pool": [json.loads(part) for part in pool],
    }
    style = _joined(drawing.STYLE, _FOLDER / "page.css")
    script = _joined(*drawing.SCRIPTS, _FOLDER / "page.js")
    return jinja2.Template(_joined(_FOLDER / "page.html"), autoescape=True, keep_trailing_newline=True).render(
        title=one_line(title),
        is_served=is_served,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_json(data).replace("<", "\\u003c"),  # so that no name can close the element
    )


def is_page(path: Path) -> bool:
    """Whether this file was written by `render_page`."""
    with path.open("rb") as file:
        return _MARK in file.read(1000)


def _joined(*files: Path) -> str:
    return "".join(file.read_text("utf-8") for file in files)


def _json(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)
