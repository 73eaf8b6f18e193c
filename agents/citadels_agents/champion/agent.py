"""The network proposes a few actions, and simulations played by the network decide among them."""

from collections.abc import Sequence
from os import PathLike

import numpy as np
from torch import nn

from citadels_agents.champion.arrays import Evaluator
from citadels_agents.champion.race import race
from citadels_agents.champion.rollouts import branch, play_on
from citadels_agents.champion.sparse import SparseNetwork
from citadels_agents.champion.worlds import likely_worlds
from citadels_agents.mcts import ActionReport, SearchReport
from citadels_agents.ppo import SharedNetwork
from citadels_agents.ppo.agent import check_batch
from citadels_agents.ppo.fitted import FittedModel
from citadels_env import ACTIONS, Action, View
from citadels_env.names import whole_number
from citadels_env.observations import encoder_for

MAX_SIMULATIONS = 10**6

_PROPOSALS = 4
_REACH = 4.0  # how far below the best logit a proposal may be
_TRUST = 0.01  # the chance of winning that one unit of logit counts for
# Choices that an opponent could profit from foreseeing. Their logits get noise, so that they stay mixed.
_GUESSED = np.array([str(action).split()[0] in ("pick", "discard", "name", "bribe", "refuse") for action in ACTIONS])


class ChampionAgent:
    """The strongest bot: search guided by a trained network. docs/training.md explains it.

    `simulations` is the most that one decision may take. `checkpoint` and `network` are those of `ppo`.
    """

    def __init__(
        self,
        simulations: int = 200,
        checkpoint: str | PathLike[str] | None = None,
        network: str | type[nn.Module] | None = None,
    ) -> None:
        self._simulations = whole_number(simulations, "simulations", _PROPOSALS, MAX_SIMULATIONS)
        self._fitted = fitted = FittedModel(checkpoint, network)
        model = fitted.model
        reward = model.origin.get("config", {}).get("reward", "win")
        if reward != "win":
            raise ValueError(f"{fitted.path} was trained with `reward: {reward}`, and search needs `reward: win`")
        self._evaluate: Evaluator = fitted.evaluate
        if type(model.network) is SharedNetwork and model.spaces == fitted.spaces:
            self._evaluate = SparseNetwork(model.network)

    def act(self, view: View, rng: np.random.Generator) -> Action:
        return self.act_batch([view], [rng])[0]

    def act_batch(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        """One action per view. A single pass through the network settles those that it is sure of."""
        check_batch(views, rngs)
        if not views:
            return []
        logits, _ = self._evaluate(*self._fitted.read(views))
        chosen = []
        for view, row, rng in zip(views, logits, rngs, strict=True):
            actions, priors = _propose(view, row, rng)
            chosen.append(ACTIONS[actions[0]] if len(actions) == 1 else self._compare(view, actions, priors, rng).best)
        return chosen

    def search(self, view: View, rng: np.random.Generator) -> SearchReport:
        """Choose as `act` does, and report on each legal action. Even a plain choice is simulated, for its value."""
        logits, _ = self._evaluate(*self._fitted.read([view]))
        return self._compare(view, *_propose(view, logits[0], rng), rng)

    def _compare(self, view: View, actions: np.ndarray, priors: np.ndarray, rng: np.random.Generator) -> SearchReport:
        encoder = encoder_for(self._fitted.spaces.encoding, view.options)

        def simulate(entrants: np.ndarray, count: int) -> np.ndarray:
            games = branch(likely_worlds(view, count, rng, self._evaluate, encoder), actions[entrants])
            payoffs = play_on(games, view.round, self._evaluate, encoder)[:, : view.players]
            return _chances(payoffs).reshape(len(entrants), count, view.players)

        lines = [
            ActionReport(ACTIONS[actions[line.entrant]], len(line.chances), tuple(line.chances.mean(axis=0).tolist()))
            for line in race(_TRUST * priors, view.seat, self._simulations, simulate)
        ]
        untried = [ActionReport(action, 0, ()) for action in view.legal_actions() if int(action) not in actions]
        return SearchReport(view.seat, (*lines, *untried), tree_bytes=0)


def _propose(view: View, logits: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The actions worth simulating, the likeliest first, and their logits. Gumbel noise makes that order a sample."""
    legal = np.array(view.legal_actions(), np.int64)
    priors = logits[legal] + _GUESSED[legal] * rng.gumbel(size=len(legal))
    priors -= priors.max()
    best = np.argsort(-priors, kind="stable")[: min(_PROPOSALS, np.count_nonzero(priors > -_REACH))]
    return legal[best], priors[best]


def _chances(payoffs: np.ndarray) -> np.ndarray:
    """[game, seat] chances of winning. Each seat's value knows only its own hand, so together they judge better."""
    chances = (payoffs + 1 / (payoffs.shape[1] - 1)).clip(min=1e-6)
    return chances / chances.sum(axis=1, keepdims=True)
