"""OpenSpiel's information-set MCTS, with its random rollouts played by the engine."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms import ismcts, mcts

from citadels_agents.adapters.openspiel.bots import OpenSpielAgent
from citadels_agents.adapters.openspiel.state import CitadelsState
from citadels_agents.parameters import real_number
from citadels_env.bot_api import Floats, Reward, State, Stream, advance, below, copy_game, entry, is_over, payoff
from citadels_env.common.names import whole_number

MAX_SIMULATIONS = 1_000_000


@entry
def _add_returns(start: State, world: State, rng: Stream, rollouts: int, returns: Floats) -> None:
    for _ in range(rollouts):
        copy_game(start, world)
        while not is_over(world):
            advance(world, world.legal[below(rng, world.legal_count)])
        for seat in range(world.players):
            returns[seat] += payoff(world, seat, Reward.WIN)


class EngineRollouts(mcts.RandomRolloutEvaluator):
    """The same estimate as its base class gives, without a trip through Python for each move."""

    def __init__(self, rollouts: int, seed: int) -> None:
        super().__init__(rollouts)
        self._world, self._rng = State(), Stream()
        self._rng.counter = seed

    def evaluate(self, state: CitadelsState) -> np.ndarray:
        assert state.play
        returns = np.zeros(state.num_players())
        _add_returns(state.play.game.record, self._world, self._rng, self.n_rollouts, returns)
        return returns / self.n_rollouts


class ISMCTSAgent(OpenSpielAgent):
    """`openspiel_ismcts`. Each of its `simulations` ends in `rollouts` random games."""

    def __init__(self, simulations: int = 100, rollouts: int = 4, uct_c: float = 2.0) -> None:
        # The first simulation only makes the root, and OpenSpiel cannot choose from an empty one.
        self._simulations = whole_number(simulations, "simulations", 2, MAX_SIMULATIONS)
        self._rollouts = whole_number(rollouts, "rollouts", 1, 10_000)
        self._uct_c = real_number(uct_c, "uct_c", 0, 1000)

    def make_bot(self, game: pyspiel.Game, seat: int, seed: int) -> pyspiel.Bot:
        rng = np.random.RandomState(seed)
        bot = ismcts.ISMCTSBot(
            game, EngineRollouts(self._rollouts, seed), self._uct_c, self._simulations, random_state=rng
        )
        # By itself it samples worlds from an unseeded generator.
        bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.uniform))
        return bot
