"""Our side of each comparison. Every loop plays at random, and the time includes choosing and dealing."""

import hashlib
import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from citadels_agents import make_agent
from citadels_env import BatchEnv, Game, play_game, play_games
from citadels_experiments.benchmarks.timing import Work

GAMES_PER_CALL = 1000
SETTLING_STEPS = 400  # so that the rows of a batch are spread over all stages of a game


def game_shape(options: dict[str, Any]) -> dict[str, float]:
    outcomes = play_games([make_agent("random")] * 4, np.arange(2000), options)
    steps = outcomes["steps"].sum()
    return {
        "steps_per_game": float(steps / len(outcomes)),
        "forced_share": float(outcomes["forced_steps"].sum() / steps),
    }


def whole_games(options: dict[str, Any], threads: int = 1) -> Work:
    bots, seeds = [make_agent("random")] * 4, itertools.count(0, GAMES_PER_CALL)

    def work() -> int:
        return int(play_games(bots, next(seeds) + np.arange(GAMES_PER_CALL), options, threads)["steps"].sum())

    return work


def hashing(threads: int) -> Work:
    """Work that shares nothing and never waits: what a second thread can gain on this machine at this moment."""
    pool, block = ThreadPoolExecutor(threads), bytes(2**18)
    return lambda: len(block) * len(list(pool.map(hashlib.sha512, [block] * 64)))


def _settled_batch(size: int, **settings: Any) -> BatchEnv:
    batch = BatchEnv(size, **settings)
    batch.reset()
    for _ in range(SETTLING_STEPS):
        batch.step(batch.random_actions())
    return batch


def batch_steps(size: int, **settings: Any) -> Work:
    batch = _settled_batch(size, **settings)
    return lambda: len(batch.step(batch.random_actions()).actor)


def batch_observations(size: int) -> Work:
    batch = _settled_batch(size)
    return lambda: len(batch.observe().actor)


def aec_steps(env: Any) -> Work:
    """PettingZoo's usual loop, for their environments as for ours."""
    rng, seeds = random.Random(0), itertools.count()

    def work() -> int:
        steps = 0
        env.reset(seed=next(seeds))
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(np.flatnonzero(observation["action_mask"]).tolist()))
                steps += 1
        return steps

    return work


def python_steps(options: dict[str, Any]) -> Work:
    rng, seeds = random.Random(0), itertools.count()

    def work() -> int:
        game, steps = Game(next(seeds), **options), 0
        while not game.is_over:
            game.step(rng.choice(game.legal_actions()))
            steps += 1
        return steps

    return work


def simulations(count: int) -> Work:
    """Searches from positions all through some games among `greedy` bots. Every rollout runs to the end of its game."""
    views = []
    for seed in range(4):
        game = Game(seed)
        for action in play_game([make_agent("greedy")] * 4, seed, {}).history:
            if game.actor is not None and len(game.legal_actions()) > 1:
                views.append(game.view(game.actor))
            game.step(action)
    random.Random(0).shuffle(views)
    bot, rng = make_agent("mcts", simulations=count, rollout="greedy", horizon=None), np.random.default_rng(0)
    positions = itertools.cycle(views)

    def work() -> int:
        bot.search(next(positions), rng)
        return count

    return work
