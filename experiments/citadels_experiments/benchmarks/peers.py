"""The other side: OpenSpiel's hearts and PettingZoo's connect four, from the `bench` extra."""

import importlib
import itertools
import random
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
import pettingzoo

from citadels_experiments.benchmarks.loops import aec_steps
from citadels_experiments.benchmarks.timing import Work

SHAPE_GAMES = 200


def _shape(choice_counts: list[int]) -> dict[str, float]:
    return {
        "steps_per_game": len(choice_counts) / SHAPE_GAMES,
        "forced_share": choice_counts.count(1) / len(choice_counts),
    }


class Hearts:
    """Dealing takes time on both sides, and counts as a step on neither."""

    installed = find_spec("pyspiel") is not None

    def __init__(self) -> None:
        self._spiel = importlib.import_module("pyspiel")
        self._game = self._spiel.load_game("hearts")
        self._rng = random.Random(0)

    def _decisions(self, games: int) -> Iterator[Any]:
        for _ in range(games):
            state = self._game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    yield state
                state.apply_action(self._rng.choice(state.legal_actions()))

    def shape(self) -> dict[str, float]:
        return _shape([len(state.legal_actions()) for state in self._decisions(SHAPE_GAMES)])

    def whole_games(self) -> Work:
        bots = [self._spiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
        seeds, dealing_moves = itertools.count(), len(next(self._decisions(1)).history())

        def work() -> int:
            steps = 0
            for seed in itertools.islice(seeds, 100):
                state = self._game.new_initial_state()
                self._spiel.evaluate_bots(state, bots, seed)
                steps += state.move_number() - dealing_moves
            return steps

        return work

    def _dealt(self) -> Any:
        state, choice = self._game.new_initial_state(), self._rng.choice
        while state.is_chance_node():
            state.apply_action(choice(state.legal_actions()))
        return state

    def python_steps(self) -> Work:
        def work() -> int:
            state, steps = self._dealt(), 0
            while not state.is_terminal():
                state.apply_action(self._rng.choice(state.legal_actions()))
                steps += 1
            return steps

        return work

    def observed_steps(self) -> Work:
        observations = importlib.import_module("open_spiel.python.observation")
        tensor = observations.make_observation(self._game, observations.INFO_STATE_OBS_TYPE)

        def work() -> int:
            state, steps = self._dealt(), 0
            while not state.is_terminal():
                tensor.set_from(state, state.current_player())
                state.legal_actions_mask()
                state.apply_action(self._rng.choice(state.legal_actions()))
                steps += 1
            return steps

        return work

    def simulations(self, count: int) -> Work:
        """Searches during the play of the cards: OpenSpiel cannot resample hearts while cards are being passed."""
        first_trick = len(self._dealt().history()) + 12
        states = [
            s.clone() for s in self._decisions(4) if s.move_number() >= first_trick and len(s.legal_actions()) > 1
        ]
        self._rng.shuffle(states)
        bot = self._spiel.ISMCTSBot(0, self._spiel.RandomRolloutEvaluator(1, 0), 2.0, count)
        positions = itertools.cycle(states)

        def work() -> int:
            bot.step(next(positions))
            return count

        return work


class ConnectFour:
    installed = find_spec("pygame") is not None

    def __init__(self) -> None:
        self._env = pettingzoo.make("aec", "classic/connect_four-v3")

    def shape(self) -> dict[str, float]:
        env, rng, counts = self._env, random.Random(0), []
        for seed in range(SHAPE_GAMES):
            env.reset(seed=seed)
            while not any(env.terminations.values()):
                legal = np.flatnonzero(env.observe(env.agent_selection)["action_mask"]).tolist()
                counts.append(len(legal))
                env.step(rng.choice(legal))
        return _shape(counts)

    def aec_steps(self) -> Work:
        return aec_steps(self._env)
