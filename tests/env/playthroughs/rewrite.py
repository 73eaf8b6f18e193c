"""Whole games as text. `python -m tests.env.playthroughs.rewrite` writes them again; then read the diff.

A file's first line holds the seed and options, and its `>` lines the actions. Everything else follows from those.
Where the stored actions run out or stop being legal, a simple eager player finishes the game, so a new playthrough
starts as a file with only a first line.
"""

import json
import random
import re
from pathlib import Path

from citadels_env import Game

FOLDER = Path(__file__).parent
VIEW_EVERY = 150  # actions
_APPETITE = {"build": 30, "use": 4, "take": 4, "end": 0.2}  # by an action's first word; others have 1


def playthroughs():
    return sorted(FOLDER.glob("*.txt"))


def stored_actions(text):
    return re.findall(r"^\d> (.+)$", text, re.MULTILINE)


def new_game(text):
    return Game(**json.loads(text.splitlines()[0]))


def eager_action(game, rng):
    """A random action, leaning towards those that use cards and end the game."""
    names = [str(action) for action in game.legal_actions()]
    if "gather cards" in names:
        view = game.view(game.actor)
        has_work = set(view.hand) - {*view.cities[view.seat], "secret_vault", "monument"}
        names.remove("gather cards" if has_work else "gather gold")
    return rng.choices(names, [_APPETITE.get(name.split()[0], 1) for name in names])[0]


def rewritten(text):
    game, stored, rng = new_game(text), stored_actions(text), random.Random(0)
    lines, told = [text.splitlines()[0]], 0
    while True:
        events = game.events(since=told)
        told += len(events)
        lines += [("\n" if event.kind == "round" else "   ") + str(event) for event in events]
        if game.is_over:
            break
        if len(game.history) % VIEW_EVERY == VIEW_EVERY // 2:
            lines += [f"   | {line}" for line in str(game.view(game.actor)).splitlines()]
        if not stored or stored[0] not in map(str, game.legal_actions()):
            stored = [eager_action(game, rng)]
        lines.append(f"{game.actor}> {stored[0]}")
        game.step(stored.pop(0))
    lines += ["", str(game), ""]
    for seat, parts in enumerate(game.score_lines()):
        lines.append(f"Player {seat}: " + ", ".join(f"{part} {points}" for part, points in parts.items()))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    for path in playthroughs():
        path.write_text(rewritten(path.read_text("utf-8")), "utf-8", newline="\n")
        print(f"wrote {path.name}")
