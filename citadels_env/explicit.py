"""A small two-player game in which chance moves as a player does, choosing among outcomes that are listed."""

import copy
import itertools
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from citadels_env.actions import IllegalActionError, refusal, to_action
from citadels_env.common.names import title, whole_number
from citadels_env.engine import loading
from citadels_env.engine.cards import CROWN_RANK, NO_RANK
from citadels_env.engine.state import State
from citadels_env.engine.trees import outcomes
from citadels_env.game import Game
from citadels_env.options import RANDOM, GameOptions

MAX_OUTCOMES = 10_000
"""At one move of chance."""

# These shuffle, take a card unseen, or can draw in the same step the cards that have just gone under the deck.
_UNLISTED = ("witch", "magician", "seer", "scholar", "theater")
_LEFT_TO_CHANCE = ("deal", "draw", "gain_cards", "face_up", "face_down")


class ChanceOutcome(NamedTuple):
    probability: float
    text: str


class ExplicitGame:
    """It starts before the deal. One move of chance settles all that a step draws and discards.

    `outcomes` is empty unless chance is to move, and `step` then takes a place in it. `game` is None before the deal.
    At a later move of chance, it still stands before the action that led there.
    """

    def __init__(self, options: GameOptions) -> None:
        if reason := why_not_listed(options):
            raise ValueError(f"this game's chance cannot be listed: {reason}")
        self._branch(Game.from_record(undealt(options), options), outcomes.DEAL)
        self.game: Game | None = None

    @classmethod
    def resume(cls, game: Game) -> Self:
        """Go on from a game, such as a sampled world. Chance has no move where the deck's order is settled."""
        explicit = cls.__new__(cls)
        explicit._arrive(game)
        return explicit

    def clone(self) -> Self:
        return copy.copy(self)  # A step makes a new game, and changes none.

    def step(self, move: int) -> None:
        if self.outcomes:
            self._arrive(self._games[whole_number(move, "chance's outcome", 0, len(self.outcomes) - 1)])
            return
        assert self.game is not None
        if (action := to_action(move)) is None or action not in self.game.legal_actions():
            raise IllegalActionError(refusal(move, self.game.actor, self.game.legal_actions()))
        self._branch(self.game, action)

    def _arrive(self, game: Game) -> None:
        self.game, self._games = game, list[Game]()
        self.outcomes: tuple[ChanceOutcome, ...] = ()

    def _branch(self, game: Game, move: int) -> None:
        listed = [(chance, game.followed_by(after)) for chance, after in each_outcome(game.record, move, game.options)]
        if len(listed) == 1:
            self._arrive(listed[0][1])
            return
        seen, self._games = len(game.events()), [after for _, after in listed]
        self.outcomes = tuple(ChanceOutcome(chance, _in_words(after, seen)) for chance, after in listed)


def _in_words(game: Game, since: int) -> str:
    return " ".join(str(event) for event in game.events(since=since) if event.kind in _LEFT_TO_CHANCE)


def undealt(options: GameOptions) -> State:
    """The root of the tree, as the engine holds it. Its one move is the deal."""
    root = State()
    outcomes.lay_undealt(root, options.setup)
    return root


def each_outcome(state: State, move: int, options: GameOptions) -> Iterator[tuple[float, State]]:
    """The probability of each way in which a move can turn out, and the record that it leads to."""
    state, after, dice, drafts = state.copy(), State(), outcomes.Dice(), draft_seeds(options, state.round_number + 1)
    outcomes.first_outcome(state, move, after, dice, drafts)
    yield outcomes.probability(state, dice), after
    while outcomes.next_outcome(state, move, after := State(), dice, drafts):
        yield outcomes.probability(state, dice), after


@lru_cache(maxsize=256)
def draft_seeds(options: GameOptions, rounds: int) -> np.ndarray:
    """[round - 1, outcome] a seed for each way to discard characters before the first pick."""
    g = undealt(options)
    face_up = loading.face_up_limit(g)
    ways = math.comb((g.ranks & ~(1 << CROWN_RANK)).bit_count(), face_up) * (g.ranks.bit_count() - face_up)
    seeds: dict[tuple[int, int], int] = {}
    while len(seeds) < ways:
        g.seed, g.round_number, g.event_count = g.seed + 1, rounds - 1, 0
        loading.start_draft(g, 0, NO_RANK)
        seeds.setdefault((int(g.now.face_up), int(g.secrets.slot_rank[0])), g.seed)
    last = np.array([[seeds[discards] for discards in sorted(seeds)]])
    return last if rounds == 1 else np.concatenate([draft_seeds(options, rounds - 1), last])


@lru_cache(maxsize=256)
def why_not_listed(options: GameOptions) -> str | None:
    """What keeps `ExplicitGame` from playing these options, if anything."""
    if options.players != 2:
        return f"it has {options.players} players, and not 2"
    if RANDOM in (options.cast, options.uniques) or options.crown is None:
        return "it needs a fixed `cast`, `uniques` and `crown`"
    cards = (*options.characters, *(name for name in options.fixed_uniques if options.numbers.copies[name]))
    if unlisted := [title(name) for name in cards if name in _UNLISTED]:
        return f"it has the {' and the '.join(unlisted)}"
    if next(itertools.islice(each_outcome(undealt(options), outcomes.DEAL, options), MAX_OUTCOMES, None), None):
        return f"it has more than {MAX_OUTCOMES:,} deals"
    return None


def lists_chance(options: GameOptions) -> bool:
    return why_not_listed(options) is None
