"""The three ways in which chance deals: it makes `moves` moves among `outcomes`, and `deal` makes a game of them."""

import math

import numpy as np

from citadels_agents.adapters.openspiel.recall import Play
from citadels_agents.adapters.openspiel.tree import Node
from citadels_env import Game, GameOptions
from citadels_env.explicit import MAX_OUTCOMES, ChanceOutcome, ExplicitGame, lists_chance
from citadels_env.options import SEED_LIMIT

_BASE = 2**7


def can_be_listed(options: GameOptions) -> bool:
    """A game with few deals may still have too many ways to draw later on, unless its deck is small."""
    return math.prod(copies + 1 for copies in options.numbers.copies.values()) <= MAX_OUTCOMES and lists_chance(options)


class ListedDeals:
    """The real outcomes, in a game that is small enough."""

    moves = 1

    def __init__(self, options: GameOptions) -> None:
        self._root = Node(ExplicitGame(options))
        self.outcomes = self._root.outcomes

    def deal(self, moves: list[int]) -> Node:
        return self._root.after(moves[0])


class SeedDigits:
    """Where there are too many deals to list, each move picks one digit of the game's seed."""

    moves = 9
    outcomes = tuple(ChanceOutcome(1 / _BASE, f"the seed's next digit is {digit}") for digit in range(_BASE))

    def __init__(self, options: GameOptions) -> None:
        self._options = options

    def deal(self, moves: list[int]) -> Play:
        seed = sum(digit * _BASE**place for place, digit in enumerate(moves))
        return Play(Game(seed, **self._options.as_dict()))


class SampledDeals:
    """The one outcome takes the next seed from a series of the game's own."""

    moves = 1
    outcomes = (ChanceOutcome(1.0, "the next deal"),)

    def __init__(self, options: GameOptions, seed: int) -> None:
        self._options, self._rng = options, np.random.default_rng(seed)

    def deal(self, moves: list[int]) -> Play:
        return Play(Game(int(self._rng.integers(SEED_LIMIT)), **self._options.as_dict()))
