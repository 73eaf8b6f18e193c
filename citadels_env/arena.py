"""Games among compiled bots, played inside the compiled loop."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from citadels_env.batch.thread_pool import ThreadPool, check_threads
from citadels_env.compiled_bots import Roster, compiled_bot
from citadels_env.engine.loops import games
from citadels_env.engine.loops.bots import SeatedBots
from citadels_env.engine.state import State
from citadels_env.game import OUTCOME, Game
from citadels_env.options import GameOptions

Options = GameOptions | Mapping[str, Any]


def play_games(agents: Sequence[Any], seeds: Any, options: Options, threads: int = 1) -> np.ndarray:
    """Play one game per seed with these bots, by seat, and return an `OUTCOME` for each. Releases the GIL.

    If a bot has a `reset`, that is called before each game, and the games are played one at a time.
    """
    options, seeds = GameOptions.of(options), np.asarray(seeds)
    if seeds.ndim != 1 or (seeds.size and (seeds.dtype.kind not in "iu" or (seeds.astype(np.int64) < 0).any())):
        raise ValueError("seeds must be a list of whole numbers from 0 to 2**63 - 1")
    if len(seeds) > 1 and any(hasattr(agent, "reset") for agent in agents):
        return np.concatenate([play_games(agents, [seed], options) for seed in seeds])
    roster = Roster()
    lineups = np.tile(_lineup(agents, options, roster), (len(seeds), 1))
    return play_lineups(roster, lineups, seeds, options, threads)


def play_lineups(
    roster: Roster, lineups: np.ndarray, seeds: np.ndarray, options: GameOptions, threads: int = 1
) -> np.ndarray:
    """As `play_games`, with other bots in each game: `lineups` [game, seat] has their numbers in the roster."""
    if lineups.shape != (len(seeds), options.players) or ((lineups < 0) | (lineups >= len(roster.members))).any():
        raise ValueError("each seed needs a line-up with one of the roster's bots in each seat")
    outcomes = np.zeros(len(seeds), OUTCOME)
    arrays = seeds.astype(np.int64), lineups.astype(np.int16, order="C"), roster.bots, roster.parameters, outcomes
    job = partial(games.play_many.unchecked, options.setup, *arrays)
    with closing(ThreadPool(job, check_threads(threads, len(seeds)))) as pool:
        pool.run(0, len(seeds))
    return outcomes


def play_game(agents: Sequence[Any], seed: int, options: Options) -> Game:
    """The very game that `play_games` plays for this seed, with its history and events."""
    options, roster, seating = GameOptions.of(options), Roster(), SeatedBots()
    seating.bot[: options.players] = _lineup(agents, options, roster)
    game, view = Game(seed, **options.as_dict()), State()
    while not game.is_over:
        game.step(games.next_choice(game.record, view, seating, roster.bots, roster.parameters))
    return game


def _lineup(agents: Sequence[Any], options: GameOptions, roster: Roster) -> np.ndarray:
    if len(agents) != options.players:
        raise ValueError(f"a game of {options.players} players needs {options.players} bots, not {len(agents)}")
    lineup = np.zeros(len(agents), np.int16)
    for seat, agent in enumerate(agents):
        if hasattr(agent, "reset") and compiled_bot(agent):
            agent.reset(seat, options)
        lineup[seat] = roster.number(agent)
    return lineup
