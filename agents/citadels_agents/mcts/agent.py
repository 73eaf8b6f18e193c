"""The bot as Python sees it."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import numpy as np

from citadels_agents.heuristic import HeuristicAgent
from citadels_agents.mcts.search import choose
from citadels_agents.mcts.searcher import Evaluator, Searcher
from citadels_agents.mcts.settings import RolloutBot
from citadels_agents.parameters import real_number, search_budget
from citadels_agents.search import ActionReport, SearchReport
from citadels_agents.search.obvious import obvious_move
from citadels_env import ACTIONS, Action, CompiledBot, View
from citadels_env.bot_api import NO_ACTION
from citadels_env.common.names import lookup, whole_number
from citadels_env.compiled_bots import choices_of, stream_from
from citadels_env.options import MAX_ROUNDS


def _rollout_policy(rollout: Any) -> tuple[RolloutBot, HeuristicAgent]:
    if type(rollout) is HeuristicAgent:
        return RolloutBot.HEURISTIC, rollout
    name = lookup(rollout, [policy.name.lower() for policy in RolloutBot], "rollout policy")
    return RolloutBot[name.upper()], HeuristicAgent()


class MCTSAgent:
    """Searches sampled worlds for each decision. docs/bots.md explains the parameters."""

    def __init__(
        self,
        simulations: int | None = None,
        seconds: float | None = None,
        exploration: float = 0.4,
        trust: float = 0.15,
        rollout: str | HeuristicAgent = "heuristic",
        horizon: int | None = 1,
        threads: int = 1,
        evaluate: Evaluator | None = None,
        batch_size: int = 16,
    ) -> None:
        self._simulations, self._seconds, self._threads = search_budget(simulations, seconds, threads)
        self._evaluate, self._batch_size = evaluate, whole_number(batch_size, "batch_size", 1, 2**16)
        if evaluate is not None and not callable(evaluate):
            raise ValueError(f"evaluate must be a function from a list of games to their values, not {evaluate!r}")
        rounds = MAX_ROUNDS if horizon is None else whole_number(horizon, "horizon (in rounds)", 0, MAX_ROUNDS)
        if rounds == 0 and evaluate is None:
            raise ValueError("horizon=0 needs `evaluate`: the built-in estimate only judges the start of a round")
        policy, heuristic = _rollout_policy(rollout)
        exploration, trust = real_number(exploration, "exploration", 0, 1000), real_number(trust, "trust", 0, 1)
        settings = self._simulations, exploration, trust, rounds, policy
        self._bot = CompiledBot(choose, (*heuristic.weights.values(), *settings))

    @property
    def _needs_python(self) -> bool:
        return self._seconds < math.inf or self._threads > 1 or self._evaluate is not None

    @property
    def compiled(self) -> CompiledBot | None:
        """None with a clock, threads or an evaluator, and in a subclass with an `act` of its own."""
        return None if self._needs_python or type(self).act is not MCTSAgent.act else self._bot

    def act(self, view: View, rng: np.random.Generator) -> Action:
        if not self._needs_python or not view.legal_actions():
            return self._bot.act(view, rng)
        obvious = obvious_move(view.record)
        action: Action = self.search(view, rng).best if obvious == NO_ACTION else ACTIONS[obvious]
        return action

    def search(self, view: View, rng: np.random.Generator) -> SearchReport:
        """Spend the whole budget on this decision, however obvious, and report on each legal action."""
        legal, stream, parameters = choices_of(view), stream_from(rng), np.array(self._bot.parameters)
        shares = [(self._simulations + thread) // self._threads for thread in range(self._threads)]
        searchers = [Searcher(view, parameters, stream, share) for share in shares if share]
        self._grow(searchers)
        lines = [_pooled(searchers, action, view.players) for action in legal]
        lines.sort(key=lambda line: (line.visits, line.values[view.seat] if line.visits else 0), reverse=True)
        return SearchReport(view.seat, tuple(lines), sum(searcher.tree.nbytes for searcher in searchers))

    def _grow(self, searchers: list[Searcher]) -> None:
        """Each thread has a tree of its own, so the result does not depend on how they are scheduled."""
        stop = Event()
        arguments = time.monotonic() + self._seconds, stop, self._evaluate, self._batch_size
        with ThreadPoolExecutor(len(searchers)) as pool:
            try:
                others = [pool.submit(searcher.grow, *arguments) for searcher in searchers[1:]]
                searchers[0].grow(*arguments)
                for other in others:
                    other.result()
            finally:
                stop.set()


def _pooled(searchers: list[Searcher], action: Action, players: int) -> ActionReport:
    edges = [searcher.edge(action) for searcher in searchers]
    visits = sum(int(edge["visits"]) for edge in edges)
    wins = np.sum([edge["wins"][:players] for edge in edges], axis=0)
    return ActionReport(action, visits, tuple((wins / visits).tolist()) if visits else ())
