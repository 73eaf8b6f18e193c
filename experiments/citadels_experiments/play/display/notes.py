"""What a bot makes of a decision, as the note of a replay's step."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

from citadels_env import Replay
from citadels_experiments.play.display.words import one_line
from citadels_experiments.play.replay_files import seating_note

_MEASURES = {"policy": "{:.0%}", "visits": "{:,.0f} visits", "values": "value {:.2f}"}
"""The keys of a note that give a number for each action, in the order that ranks the actions."""
_FAVOURITES = 4
_FRESH_SEARCH = (
    "A tournament notes a fresh search, made after the game. It may favour another move than the one played."
)


def search_source(replay: Replay) -> str:
    """A caution to show beside a search's numbers, unless they are those of the search that chose the move."""
    return "" if seating_note(replay) else _FRESH_SEARCH


def read_note(note: Any) -> tuple[dict[str, dict[str, float]], list[str]]:
    """Split a step's note into numbers by action, the bot's favourite first, and lines of text for all the rest."""
    if not isinstance(note, Mapping):
        return {}, [] if note is None else [_plain(note)]
    by_action: dict[str, dict[str, float]] = {}
    remarks = []
    for key, value in note.items():
        if key in _MEASURES and isinstance(value, Mapping) and all(map(_is_number, value.values())):
            for action, number in value.items():
                by_action.setdefault(str(action), {})[key] = round(float(number), 4)
        else:
            remarks.append(f"{one_line(key)}: {_plain(value)}")
    ranked = sorted(by_action, key=lambda action: [-by_action[action].get(key, -math.inf) for key in _MEASURES])
    return {action: by_action[action] for action in ranked}, remarks


def favourites(note: Any, label: Callable[[str], str]) -> list[str]:
    """The bot's best few actions, each as its label and its numbers."""
    return [
        f"{label(action)}: {', '.join(form.format(found[key]) for key, form in _MEASURES.items() if key in found)}"
        for action, found in list(read_note(note)[0].items())[:_FAVOURITES]
    ]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < 1e300


def _plain(value: Any) -> str:
    return one_line(value if isinstance(value, str) else json.dumps(value, default=str))
