"""Simulations. Only the searcher's decisions are in the tree; everyone else plays by the rollout policy.

The searcher's own secrets are the same in every sampled world. A rival who learned from simulations, even in a tree of
their own, would therefore learn those secrets, and their Assassin would always find the searcher's character.
"""

import numpy as np

from citadels_agents import greedy, random_bot
from citadels_agents.heuristic import policy as heuristic
from citadels_agents.heuristic.guessing import appeal
from citadels_agents.mcts.evaluation import judge
from citadels_agents.mcts.settings import RolloutBot, read_settings
from citadels_agents.mcts.tree import (
    MAX_PATH,
    ROOT,
    Path,
    Search,
    Slot,
    Tree,
    back_up,
    claim,
    has_room,
    node_key,
    root_edge,
    select,
    slots_for,
    visit,
)
from citadels_agents.search.obvious import obvious_move
from citadels_agents.search.worlds import redraft
from citadels_env.bot_api import (
    DRAFT_SLOTS,
    NO_ACTION,
    Decision,
    Floats,
    Purpose,
    State,
    Stream,
    advance,
    bits,
    derive,
    draw_seed,
    entry,
    is_over,
    jit,
    sample_world,
)
from citadels_env.compiling.scratch import on_stack

_EXPAND_AFTER = 8  # visits before a node gets edges
_CHECK_EVERY = 8  # simulations
_SLOT = np.dtype((np.record, Slot.dtype))  # Its fields are attributes in plain Python too.
_new_stream, _new_state, _new_search, _new_path = map(on_stack, (Stream, State, Search, Path))


@jit
def _policy_move(g: State, parameters: Floats, rng: Stream) -> int:
    """These bots read only what the actor's view holds, which a test checks, so no view need be made for them."""
    rollout = read_settings(parameters).rollout
    if rollout == RolloutBot.HEURISTIC:
        return heuristic.choose(g, parameters, rng)
    if rollout == RolloutBot.GREEDY:
        return greedy.choose(g, parameters, rng)
    return random_bot.choose(g, parameters, rng)


@entry
def begin(view: State, parameters: Floats, rng: Stream, search: Search) -> None:
    search.seed, search.used = draw_seed(rng), 0
    search.policy_action = _policy_move(view, parameters, rng)
    for seat in range(view.players):
        for rank in bits(view.ranks):
            search.picks.odds[seat, rank] = appeal(view, read_settings(parameters).reading, seat, rank)


@entry
def descend(view: State, parameters: Floats, search: Search, tree: Tree, world: State, path: Path) -> None:
    """Play one simulation in `world`, down the tree and on to the horizon."""
    settings, rng = read_settings(parameters), _new_stream()
    node = claim(tree, search, ROOT)
    action, edge = select(tree, search, settings, view, node, search.policy_action)
    # Common random numbers: each action meets the same worlds and the same noise in the rivals' play.
    sample_world(view, view.actor, world, derive(search.seed, Purpose.WORLD, tree[edge].visits))
    if settings.rollout != RolloutBot.RANDOM and settings.reading != 0:
        redraft(view, search.picks, world)
    rng.counter = derive(world.seed, Purpose.BOT)
    path.length = 0
    visit(tree, path, node)
    visit(tree, path, edge)
    advance(world, action)
    in_tree, last_round = True, view.round_number + settings.horizon - 1
    while not is_over(world) and (world.round_number <= last_round if settings.horizon else in_tree):
        action = obvious_move(world)
        if action == NO_ACTION:
            if world.decision == Decision.PICK:  # A fresh stream keeps the numbers common once lines have parted.
                rng.counter = derive(world.seed, Purpose.BOT, DRAFT_SLOTS * world.round_number + world.now.slot)
            action = _policy_move(world, parameters, rng)
            if in_tree and world.actor == view.actor:
                in_tree = has_room(tree, search, world) and path.length + 2 <= MAX_PATH
                if in_tree:
                    node = claim(tree, search, node_key(tree[edge].key, world))
                    in_tree = tree[node].visits >= _EXPAND_AFTER
                    if in_tree:
                        action, edge = select(tree, search, settings, world, node, action)
                        visit(tree, path, edge)
                    visit(tree, path, node)
                if not in_tree and not settings.horizon:
                    return
        advance(world, action)


@entry
def simulate(view: State, parameters: Floats, search: Search, tree: Tree, simulations: int) -> None:
    world, path = _new_state(), _new_path()
    for _ in range(simulations):
        descend(view, parameters, search, tree, world, path)
        judge(world, path)
        back_up(tree, path)


@jit
def _most_visited(view: State, tree: Tree) -> tuple[int, int]:
    """The action with most visits, the better value breaking a tie, and its lead in visits."""
    best, most, second, wins = 0, -1, 0, 0.0
    for index in range(view.legal_count):
        edge = tree[root_edge(tree, view.legal[index])]
        if edge.visits > most or (edge.visits == most and edge.wins[view.actor] > wins):
            best, most, second, wins = view.legal[index], edge.visits, max(most, 0), edge.wins[view.actor]
        else:
            second = max(second, edge.visits)
    return best, most - second


@entry(allocates=True)
def choose(view: State, parameters: Floats, rng: Stream) -> int:
    """A whole search. It stops once the simulations left could not change its choice."""
    action = obvious_move(view)
    if action != NO_ACTION:
        return action
    left, lead = int(read_settings(parameters).simulations), 0
    search, tree = _new_search(), np.zeros(slots_for(left), _SLOT)
    begin(view, parameters, rng, search)
    while left and lead <= left:
        simulate(view, parameters, search, tree, min(left, _CHECK_EVERY))
        left -= min(left, _CHECK_EVERY)
        action, lead = _most_visited(view, tree)
    return action
