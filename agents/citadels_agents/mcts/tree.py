"""The tree: a hash table of statistics, for the searcher's decisions (nodes) and their actions (edges)."""

from typing import Annotated, Any

import numpy as np

from citadels_agents.mcts.settings import SearchSettings
from citadels_agents.search.worlds import PickModel
from citadels_env.bot_api import MAX_LEGAL, MAX_SEATS, State, entry, jit
from citadels_env.compiling import Record, array_of, field, mix

MAX_SLOTS = 2**20
MAX_PATH = 64
ROOT = 1  # the root's key

# An edge's value starts at its node's, as if from this many visits; somewhat lower, unless the
# rollout policy would play its action.
_PRIOR_VISITS = 8
_PRIOR_HANDICAP = 0.08
_INNER_EXPLORATION = 0.4  # a share of the root's: what is tried further down lowers the value of the action above


class Slot(Record):
    key: int = field(np.int64)  # 0 while empty
    visits: int = field(np.int64)
    available: int = field(np.int64)  # for an edge: the visits to its node at which it was legal
    wins: list[float] = field(np.float64, MAX_SEATS)  # summed over the visits


class Search(Record):
    """What a search keeps besides its tree."""

    seed: int = field(np.int64)
    used: int = field(np.int64)  # slots
    policy_action: int = field(np.int64)  # the rollout policy's action at the root
    picks: PickModel = field(PickModel)


class Path(Record):
    """One simulation: the slots that it went through, and what came of it."""

    length: int = field(np.int64)
    slots: list[int] = field(np.int64, MAX_PATH)
    wins: list[float] = field(np.float64, MAX_SEATS)


Tree = Annotated[Any, array_of(Slot)]


@entry
def slots_for(simulations: int) -> int:
    """The size of table to search with: a power of two."""
    slots = 512
    while slots < min(2 * simulations + 4 * MAX_LEGAL, MAX_SLOTS):
        slots *= 2
    return slots


@jit
def has_room(tree: Tree, search: Search, g: State) -> bool:
    """Whether the table can take another node with its edges. A full tree stops growing, and search goes on."""
    return 4 * (search.used + g.legal_count + 1) <= 3 * len(tree)


@jit
def child_key(key: int, label: int) -> int:
    return mix(key ^ mix(label)) | 1


@jit
def node_key(edge: int, g: State) -> int:
    """The searcher's next decision after an edge. It goes by what they know, coarsely, so that worlds share nodes."""
    moment = ((g.round_number * 16 + g.now.called) * 64 + g.decision) * 1024 + g.gold[g.actor]
    return child_key(child_key(edge, moment), g.piles[g.actor].kinds)


@jit
def locate(tree: Tree, key: int) -> int:
    """The index of the slot that has this key, or else of the empty one where it belongs."""
    index = key >> 1 & len(tree) - 1
    while tree[index].key != key and tree[index].key != 0:
        index = index + 1 & len(tree) - 1
    return index


@jit
def claim(tree: Tree, search: Search, key: int) -> int:
    index = locate(tree, key)
    search.used += tree[index].key == 0
    tree[index].key = key
    return index


@jit
def visit(tree: Tree, path: Path, index: int) -> None:
    """The visit counts at once, and so as a loss until its result is in. That spreads out a batch of leaves."""
    tree[index].visits += 1
    path.slots[path.length] = index
    path.length += 1


@jit
def select(
    tree: Tree, search: Search, settings: SearchSettings, g: State, node: int, policy_action: int
) -> tuple[int, int]:
    """The action to try at a node, and its edge: PUCT, with each action's availability for the node's visits."""
    seat, key = g.actor, tree[node].key
    mean = tree[node].wins[seat] / max(1, tree[node].visits)
    exploration = settings.exploration * (1.0 if key == ROOT else _INNER_EXPLORATION)
    best, best_edge, top = 0, 0, -np.inf
    for index in range(g.legal_count):
        action = g.legal[index]
        place = claim(tree, search, child_key(key, action))
        edge = tree[place]
        edge.available += 1
        prior, start = (1 - settings.trust) / g.legal_count, mean
        if action == policy_action:
            prior += settings.trust
        else:
            start -= _PRIOR_HANDICAP * settings.trust
        value = (edge.wins[seat] + _PRIOR_VISITS * start) / (edge.visits + _PRIOR_VISITS)
        bound = value + exploration * prior * np.sqrt(edge.available) / (1 + edge.visits)
        if bound > top:
            best, best_edge, top = action, place, bound
    return best, best_edge


@entry
def back_up(tree: Tree, path: Path) -> None:
    for step in range(path.length):
        for seat in range(MAX_SEATS):
            tree[path.slots[step]].wins[seat] += path.wins[seat]


@entry
def root_edge(tree: Tree, action: int) -> int:
    return locate(tree, child_key(ROOT, action))
