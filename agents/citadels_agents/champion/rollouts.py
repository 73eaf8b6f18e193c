"""Playing many games on in step, with every seat choosing by the network from its own observation."""

import numpy as np

from citadels_agents.champion.arrays import Evaluator, Table
from citadels_env.compiling import Floats, Ints, assign, entry, jit
from citadels_env.engine.actions import ACTION_COUNT, MAX_SEATS
from citadels_env.engine.chance import Purpose, derive
from citadels_env.engine.encoding import Encoding, write_mask, write_observation
from citadels_env.engine.loops.batch import Masks, Matrix
from citadels_env.engine.payoffs import Reward, payoff
from citadels_env.engine.play import advance, is_over
from citadels_env.engine.state import GAME_BYTES, State, States
from citadels_env.engine.table import seat_after
from citadels_env.observations import Encoder

_QUANTILES = 1024
_GUMBEL = -np.log(-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES))


@entry
def _branch(worlds: States, actions: Ints, games: States) -> None:
    for index in range(len(games)):
        assign(games[index], worlds[index % len(worlds)], GAME_BYTES)
        advance(games[index], actions[index // len(worlds)])


@jit
def _choice(g: State, logits: Floats) -> int:
    """Sample by the largest logit plus noise. The noise belongs to the world, round, seat and action.

    So the branches of one world choose alike wherever they can, and differ by little but the action under test.
    """
    best, most = 0, -np.inf
    for index in range(g.legal_count):
        action = g.legal[index]
        noise = derive(g.seed, Purpose.BOT, (g.round_number * MAX_SEATS + g.actor) * ACTION_COUNT + action)
        score = logits[action] + _GUMBEL[noise % _QUANTILES]
        if score > most:
            best, most = action, score
    return best


@entry
def _observe(games: States, live: Ints, encoding: Encoding, observations: Matrix, masks: Masks, results: Table) -> int:
    """Bring each live game to a real choice, or pay it out. Those that go on move to the front; returns how many."""
    count = 0
    for index in live:
        g = games[index]
        while g.legal_count == 1:
            advance(g, g.legal[0])
        if is_over(g):
            for seat in range(g.players):
                results[index, seat] = payoff(g, seat, Reward.WIN)
        else:
            write_observation(g, g.actor, encoding, observations[count])
            write_mask(g, g.actor, masks[count])
            live[count] = index
            count += 1
    return count


@entry
def _act(games: States, live: Ints, logits: Table, values: Floats, last_round: int, results: Table) -> int:
    """Make each live game's choice. After `last_round`, note each seat's value as it picks, and stop at the last."""
    count = 0
    for row in range(len(live)):
        index = live[row]
        g = games[index]
        if g.round_number > last_round:
            results[index, g.actor] = values[row]
            if seat_after(g, g.actor, 1) == g.crown:
                continue
        advance(g, _choice(g, logits[row]))
        live[count] = index
        count += 1
    return count


def branch(worlds: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """[actions * worlds] each world after each action."""
    games = np.empty(len(actions) * len(worlds), State.dtype)
    _branch.unchecked(worlds, actions, games)
    return games


def play_on(games: np.ndarray, last_round: int, evaluate: Evaluator, encoder: Encoder) -> np.ndarray:
    """[game, seat] the payoffs of the games that end by `last_round`, and the network's values for the others."""
    results = np.zeros((len(games), MAX_SEATS))
    observations = np.empty((len(games), encoder.layout.size), np.float32)
    masks = np.empty((len(games), ACTION_COUNT), np.int8)
    live = np.arange(len(games), dtype=np.int64)
    while count := _observe.unchecked(games, live, encoder.record, observations, masks, results):
        logits, values = evaluate(observations[:count], masks[:count])
        live = live[: _act.unchecked(games, live[:count], logits, values, last_round, results)]
    return results
