"""The render modes, which all the environments share."""

from typing import Any

import gymnasium
import numpy as np

from citadels_env._tables.table import PublicFacts
from citadels_env.common.names import lookup

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 2


class Renderer:
    """`ansi` returns the table as text and `rgb_array` as a picture. `human` prints the events since the last call."""

    def __init__(self, mode: str | None) -> None:
        self.mode = None if mode is None else lookup(mode, RENDER_MODES, "render mode")
        self.restart()

    def restart(self) -> None:
        """A new game begins."""
        self._events_shown = 0

    def render(self, game: Any, seat: int | None = None) -> str | np.ndarray | None:
        """Show what this seat may know of a `Game`, or without a seat what a spectator sees."""
        table: PublicFacts = game if seat is None else game.view(seat)
        if self.mode == "ansi":
            return str(table)
        if self.mode == "rgb_array":
            from citadels_env.render.picture import draw  # Pillow would slow every import of this package.

            return draw(table)
        if self.mode is None:
            gymnasium.logger.warn("render() needs a render_mode: pass one when making the environment")
            return None
        events = game.events(since=self._events_shown)
        self._events_shown += len(events)
        for event in events:
            if event.is_told:
                print(event.seen_by(seat))
        if not events or any(event.kind in ("round", "win") for event in events):
            print(table)
        return None
