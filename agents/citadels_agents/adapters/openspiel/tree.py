"""The tree of a small game, with every move of chance listed. It grows as it is walked.

OpenSpiel's solvers walk the same tree again and again, so a node keeps what they ask of it. It does not keep its game,
which is many times larger, and which can be played again from the node above.
"""

import functools
import itertools
import sys
from collections.abc import Iterator, Sequence
from typing import Any, Self

from citadels_env import ACTIONS, Game, View
from citadels_env.explicit import ExplicitGame

MAX_KEPT_NODES = 300_000

Choices = tuple[tuple[int, ...], ...]  # by seat, without forced moves


class Node:
    """It answers as a `Play` does, but never changes, so that all states at one history share it."""

    def __init__(self, source: "ExplicitGame | tuple[Node, int]", choices: Choices = ((), ())) -> None:
        """`source` is the node above and the move from it or, for the root of a new tree, the game."""
        self._source, self.choices = source, choices
        self._numbers: Iterator[int] = itertools.count() if isinstance(source, ExplicitGame) else source[0]._numbers
        explicit = _explicit(self)
        self.outcomes = explicit.outcomes
        game = None if explicit.outcomes else explicit.game
        self.actor, self.winner = (game.actor, game.winner) if game else (None, None)
        self.legal = game.legal_actions() if game else []
        self._children: dict[int, Node] = {}
        self._information_states: dict[int, str] = {}

    @classmethod
    def sampled(cls, view: View, choices: Sequence[int], seed: int) -> Self:
        """An invented game with this seat's information state. The other recalls only the public events."""
        recalled = tuple(tuple(choices) if seat == view.seat else () for seat in range(view.players))
        return cls(ExplicitGame.resume(view.sample_world(seed)), recalled)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (_explicit(self), self.choices)

    @property
    def game(self) -> Game:
        """While chance is to move, it stands before the action that led there."""
        game = _explicit(self).game
        assert game
        return game

    def resampled(self, seat: int, seed: int) -> Self:
        return self.sampled(self.game.view(seat), self.choices[seat], seed)

    def after(self, move: int) -> "Node":
        if child := self._children.get(move):
            return child
        chooser = self.actor if len(self.legal) > 1 else None
        choices = tuple((*made, move) if seat == chooser else made for seat, made in enumerate(self.choices))
        child = Node((self, move), choices)
        if next(self._numbers) < MAX_KEPT_NODES:
            self._children[move] = child
        return child

    def information_state(self, seat: int) -> str:
        """The seat's log and choices fix the rest of its view, which is slow to put in words, and so is left out."""
        if seat not in self._information_states:
            view = self.game.view(seat)
            lines = [f"You are Player {seat}.", *map(_sentence, view.events())]
            lines.append(f"Your choices so far: {', '.join([str(ACTIONS[action]) for action in self.choices[seat]])}")
            if seat == self.actor:
                lines.append(f"Legal actions: {', '.join(map(str, self.legal))}")
            self._information_states[seat] = sys.intern("\n".join(lines))
        return self._information_states[seat]


_sentence = functools.lru_cache(maxsize=1024)(str)


@functools.lru_cache(maxsize=1024)
def _explicit(node: Node) -> ExplicitGame:
    if isinstance(node._source, ExplicitGame):
        return node._source
    above, move = node._source
    explicit = _explicit(above).clone()
    explicit.step(move)
    return explicit
