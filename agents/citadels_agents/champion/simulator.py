"""Simulations from one view, under any model of the rivals."""

from dataclasses import dataclass

import numpy as np

from citadels_agents.champion import rollouts, worlds
from citadels_agents.champion.arrays import Evaluator
from citadels_agents.champion.rollouts import Rival, Terms
from citadels_env import View
from citadels_env.engine.actions import ACTION_COUNT
from citadels_env.engine.state import State
from citadels_env.observations import Encoder

SEEDS = 2**62
_CANDIDATES = 4  # worlds sampled for each one that is kept


@dataclass(frozen=True)
class Simulator:
    view: View
    rng: np.random.Generator
    evaluate: Evaluator
    encoder: Encoder
    weights: np.ndarray  # the heuristic's
    tastes: np.ndarray  # [rival, ...] each one's `Tastes`; the network has no use for its own

    def likely_worlds(self, rival: Rival, count: int) -> np.ndarray:
        """[count] games that the seat cannot tell from the real one, with hidden picks as these rivals make them."""
        slots = worlds.hidden_picks(self.view)
        pool = np.empty(count * _CANDIDATES if slots else count, State.dtype)
        worlds.sample_worlds.unchecked(self.view.record, int(self.rng.integers(SEEDS)), pool)
        if not slots:
            return pool
        weights = np.ones(len(pool))
        for slot in slots:
            worlds.weigh_pick.unchecked(pool, slot, self._pick_logits(rival, pool, slot), weights)
        # Evenly spaced draws keep as many different worlds as the weights allow. Copies get futures of their own.
        cumulative = weights.cumsum()
        draws = (np.arange(count) + self.rng.random()) / count * cumulative[-1]
        kept = pool.take(cumulative.searchsorted(draws), mode="clip")
        kept["seed"] = self.rng.integers(SEEDS, size=count)
        return kept

    def chances(self, rival: Rival, plans: np.ndarray, count: int) -> np.ndarray:
        """[plan, world, seat] chances of winning at the round's end. A plan is an action and its sequel."""
        return self._play(rival, plans, count, draft_only=False)[1].reshape(len(plans), count, -1)

    def drafts(self, rival: Rival, plan: np.ndarray, count: int) -> np.ndarray:
        """[world, seat] the ranks held, as bits, when the draft is over."""
        return self._play(rival, plan[None], count, draft_only=True)[0]["secrets"]["characters"]

    def _play(self, rival: Rival, plans: np.ndarray, count: int, draft_only: bool) -> tuple[np.ndarray, np.ndarray]:
        terms = Terms()
        terms.rival, terms.seat, terms.round_number, terms.draft_only = (
            rival,
            self.view.seat,
            self.view.round,
            draft_only,
        )
        games = np.empty(len(plans) * count, State.dtype)
        rollouts.branch.unchecked(self.likely_worlds(rival, count), plans[:, 0].copy(), games)
        sequels, live = plans[:, 1].repeat(count), np.arange(len(games), dtype=np.int64)
        observations, masks = self._inputs(len(games) if rival == Rival.LEARNED else 0)
        chances = np.zeros((len(games), self.view.players))
        others = terms, self.weights, self.tastes[rival], self.encoder.record, observations, masks, chances
        while waiting := rollouts.play_on.unchecked(games, sequels, live, *others):
            live = live[:waiting]
            rollouts.play_sampled.unchecked(games, live, self.evaluate(observations[:waiting], masks[:waiting]))
        return games, chances

    def _pick_logits(self, rival: Rival, pool: np.ndarray, slot: int) -> np.ndarray:
        if rival == Rival.LEARNED:
            observations, masks = self._inputs(len(pool))
            worlds.observe_pick.unchecked(pool, slot, State(), self.encoder.record, observations, masks)
            return self.evaluate(observations, masks)
        logits = np.empty((len(pool), ACTION_COUNT))
        worlds.write_tastes.unchecked(pool, slot, self.tastes[rival], logits)
        return logits

    def _inputs(self, rows: int) -> tuple[np.ndarray, np.ndarray]:
        return np.empty((rows, self.encoder.layout.size), np.float32), np.empty((rows, ACTION_COUNT), np.int8)
