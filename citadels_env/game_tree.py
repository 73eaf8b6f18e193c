"""A small two-player game, whole, in sequence form.

An information set is all the histories that the deciding seat cannot tell apart, with perfect recall. A sequence is
such a set together with one of its actions. A pair of sequences, one of each seat, fixes an expected payoff, so that a
sparse matrix stands for the whole tree (von Stengel, 1996).
"""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.special import logsumexp

from citadels_env.compiling import Ints, entry, mix
from citadels_env.engine.state import MAX_EVENTS, EventRecord, State
from citadels_env.engine.trees import outcomes, walk
from citadels_env.explicit import MAX_OUTCOMES, draft_seeds, each_outcome, undealt, why_not_listed
from citadels_env.game import Game
from citadels_env.options import GameOptions
from citadels_env.view import View

MAX_HISTORIES = 50_000_000
SEATS = walk.SEATS

_CHUNK = 2**17
_PROBES = 200


class GameTree:
    """The arrays go by information set, and have only the sets with a real choice. A parent comes before its children.

    Sequence 0 and sequence 1 stand for a seat that has not chosen yet. Set `i` has the sequences from `first[i]` up to
    `first[i + 1]`, one for each legal action in order. A policy is an array with a probability for each sequence.
    """

    histories: int
    """Every node of the tree: decisions, forced or not, moves of chance, and ends."""
    information_sets: int
    """With those of forced moves, as OpenSpiel counts them."""
    keys: np.ndarray
    """[set] what `View.information_set` gives there."""
    seat: np.ndarray
    parent: np.ndarray
    """[set] the sequence of the same seat that leads there."""
    first: np.ndarray
    payoffs: sparse.csr_array
    """[seat 0's sequence, seat 1's] seat 0's payoff over the games that end after these, weighted by chance."""

    def __init__(self, options: GameOptions, on_progress: Callable[[int], None] = lambda histories: None) -> None:
        if reason := why_not_small(options):
            raise ValueError(reason)
        self.options, self._root = options, undealt(options)
        self._drafts = draft_seeds(options, min(options.max_rounds, walk.MAX_MOVES))
        choices, ends = self._walk(on_progress)
        self.information_sets = len(np.unique(choices["information_set"]))
        if self.information_sets < len(choices):
            raise ValueError("this game cannot be solved: the order of some of its choices leaves no trace in the log")
        choices = choices[choices["actions"] > 1]
        self.keys, self.seat, self._paths = choices["information_set"].copy(), choices["seat"].copy(), choices["path"]
        self.first = SEATS + np.concatenate([[0], np.cumsum(choices["actions"], dtype=np.int64)])
        hashes = np.arange(self.first[-1])
        _hash_sequences(self.keys, self.first, hashes)
        order = np.argsort(hashes)
        self.parent, rows, columns = (
            order[np.searchsorted(hashes[order], sequences)] for sequences in (choices["parent"], *ends["sequence"].T)
        )
        self.payoffs = sparse.csr_array((ends["payoff"], (rows, columns)), shape=(len(hashes), len(hashes)))
        self.payoffs.eliminate_zeros()

    def __len__(self) -> int:
        return len(self.keys)

    def _walk(self, on_progress: Callable[[int], None]) -> tuple[np.ndarray, np.ndarray]:
        """The first history of each information set, for each sequence that leads to it, and every end."""
        state = walk.Walk()
        games, levels = np.zeros(walk.MAX_MOVES + 1, State.dtype), np.zeros(walk.MAX_MOVES + 1, walk.Level.dtype)
        games[0], levels["chance"][0], levels["sequence"][0] = self._root.scalar, 1, range(SEATS)
        choices, ends = np.zeros(_CHUNK, walk.Visit.dtype), np.zeros(_CHUNK, walk.End.dtype)
        all_choices, all_ends, has_more = [], [], True
        while has_more:
            has_more = walk.go_on(state, games, levels, self._drafts, choices, ends)
            all_choices.append(_first_visits(choices[: state.choices]))
            all_ends.append(ends[: state.ends].copy())
            on_progress(state.histories)
            if state.histories > 2 * MAX_HISTORIES:  # The estimate was far too low.
                raise ValueError(_too_large(f"over {state.histories:,}"))
        self.histories = state.histories
        return _first_visits(np.concatenate(all_choices)), np.concatenate(all_ends)

    def view(self, index: int) -> View:
        """What the deciding seat sees at an information set, with its log."""
        state, log = self._root.copy(), np.empty(walk.MAX_MOVES * MAX_EVENTS, EventRecord.dtype)
        path = walk.History(self._paths[index].tobytes())
        logged = walk.follow(path, state, State(), outcomes.Dice(), self._drafts, log)
        return Game.from_record(state, self.options, log[:logged].tobytes()).view(int(self.seat[index]))

    def earlier(self, index: int) -> list[int]:
        """The sets at which the same seat chose on its way to this one, in order."""
        if self.parent[index] < SEATS:
            return []
        last = int(np.searchsorted(self.first, self.parent[index], "right")) - 1
        return [*self.earlier(last), last]


@entry
def _hash_sequences(keys: Ints, first: Ints, hashes: Ints) -> None:
    for index in range(len(keys)):
        for choice in range(first[index + 1] - first[index]):
            hashes[first[index] + choice] = mix(keys[index] ^ choice)


def _first_visits(choices: np.ndarray) -> np.ndarray:
    _, visits = np.unique(choices["information_set"] ^ choices["parent"], return_index=True)
    return choices[np.sort(visits)]


@lru_cache(maxsize=256)
def why_not_small(options: GameOptions) -> str | None:
    """What keeps `GameTree` from holding this game, if anything. It takes a second at most."""
    if (size := estimated_size(options)) > math.log10(MAX_HISTORIES):
        return _too_large(f"roughly 10^{size:.0f}{' for a single deal' if why_not_listed(options) else ''}")
    return (reason := why_not_listed(options)) and f"this game cannot be solved: {reason}"


def _too_large(histories: str) -> str:
    return f"this game is too large to solve: its histories number {histories}, and the limit is {MAX_HISTORIES:,}"


@lru_cache(maxsize=256)
def estimated_size(options: GameOptions) -> float:
    """The logarithm, to base 10, of the number of histories. Chance is left out if it cannot be listed.

    Along a random game, the product of the numbers of branches is on average the width of the tree (Knuth, 1975).
    """
    rng, widths = random.Random(0), list[float]()
    for probe in range(1, _PROBES + 1):
        branches = _branches_of_one_deal(options, rng) if why_not_listed(options) else _branches(options, rng)
        widths += itertools.accumulate(map(math.log, branches))
        size = (logsumexp(widths) - math.log(probe)) / math.log(10)
        if probe >= 10 and size > 2 * math.log10(MAX_HISTORIES):
            break
    return float(size)


def _branches_of_one_deal(options: GameOptions, rng: random.Random) -> Iterator[int]:
    game = Game(0, **options.as_dict())
    while legal := game.legal_actions():
        yield len(legal)
        game.step(rng.choice(legal))


def _branches(options: GameOptions, rng: random.Random) -> Iterator[int]:
    state = undealt(options)
    while legal := list(state.legal[: state.legal_count]):
        listed = list(itertools.islice(each_outcome(state, int(rng.choice(legal)), options), MAX_OUTCOMES))
        yield len(legal) * len(listed)
        state = rng.choice(listed)[1]
