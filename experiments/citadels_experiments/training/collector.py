"""The collector, which plays whole games and hands out the learner's decisions."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from citadels_agents.networks.spaces import Spaces
from citadels_env.common.names import whole_number
from citadels_env.common.rewards import reward_code
from citadels_env.observations import encoder_for
from citadels_experiments._support.background import in_background
from citadels_experiments.training import loops
from citadels_experiments.training.dealing import Deals
from citadels_experiments.training.lockstep import Lockstep
from citadels_experiments.training.log import Log
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.recycling import Recycler
from citadels_experiments.training.rollouts import Rollout
from citadels_experiments.training.seating import Seating, SeatingPlan

_SPARE = 4096  # room for the game that is under way when there are enough samples; doubled if one is longer
_ALL = 2**62


class Collector:
    """A rollout is the fewest whole games that have enough samples, each played to its end by the same weights.

    Which games those are depends on the seatings, the random streams and the policy alone. If the policy and all the
    opponents are compiled, threads play them with no return to Python. Otherwise they are stepped side by side, at most
    as many at a time as there are seatings.
    """

    def __init__(
        self,
        seatings: Sequence[Seating],
        *,
        seed: int = 0,
        encoding: str = "universal",
        reward: str = "win",
        discount: float = 1.0,
        gae_lambda: float = 0.8,
        privileged: bool = False,
        threads: int = 1,
    ) -> None:
        self.plan = SeatingPlan(seatings)
        self.spaces = Spaces.current(encoding, **seatings[0].options)
        encoder = encoder_for(encoding, self.plan.options[0])
        if any(encoder_for(encoding, options).layout != encoder.layout for options in self.plan.tables):
            raise ValueError("tables that differ in size, cast or uniques need encoding='universal'")
        self.secret_layout = encoder.secret_layout
        self.state_size = encoder.secret_layout.size if privileged else 0
        self.game_length = 400.0
        """The samples in a game of the latest rollout. It tells how many games to step side by side."""
        self._terms = loops.Terms()
        settings = self._terms.settings
        settings.encoding, settings.sparse = encoder.record.scalar, encoder.sparse_version
        settings.reward = reward_code(reward)
        self._seed, self._discount, self._gae_lambda = seed, discount, gae_lambda
        self._threads, self._spare = whole_number(threads, "threads", 1), _SPARE
        self._recycler = Recycler()

    def collect(
        self, policy: Policy, samples: int, rng: np.random.Generator, *, score_bonus: float = 0.0, teacher: Any = None
    ) -> Rollout:
        """Play whole games until they hold at least `samples` decisions.

        `score_bonus` is added to a payoff for each point by which the seat beat the mean of the others. `teacher` is an
        agent that chooses the learner's actions.
        """
        # In a very small game the learner may have no choice at all, so there is room for more games than samples.
        deals = self._deals(rng, 2 * whole_number(samples, "samples", 1) + 64, score_bonus)
        log, logged = self._play(deals, policy, samples, teacher)
        logged = logged[np.argsort(log.samples["game"][logged], kind="stable")]
        numbers = log.samples["game"][logged]
        games = int(numbers[:samples][-1]) + 1
        logged, rows = logged[: np.searchsorted(numbers, games)], deals.rows(np.arange(games))
        rollout = Rollout(log, logged, rows, self.plan.players[rows], deals.endings["reward"], deals.results(games))
        if not self.is_compiled(policy, teacher):
            self.game_length = len(rollout) / games
        if policy.lacks_values:
            rollout.values = rollout.rated_by(policy.network)[1]
        rollout.returns = rollout.lambda_returns(self._discount, self._gae_lambda)
        rollout.advantages = rollout.returns - rollout.values
        return rollout

    def results(self, policy: Policy, games: int, rng: np.random.Generator) -> np.ndarray:
        """Play this many games, for their `results` alone. Each lap of them has every seating once."""
        deals = self._deals(rng, games)
        self._play(deals, policy, _ALL)
        return deals.results(games)

    def is_compiled(self, policy: Policy, teacher: Any = None) -> bool:
        """Whether the games need no Python."""
        return policy.is_compiled and teacher is None and not self.plan.asked

    def _deals(self, rng: np.random.Generator, most: int, score_bonus: float = 0.0) -> Deals:
        terms = self._terms.copy()
        terms.seed = int(np.random.default_rng([self._seed, int(rng.integers(2**62))]).integers(2**62))
        terms.score_bonus = score_bonus
        return Deals(self.plan, terms, most)

    def _play(self, deals: Deals, policy: Policy, wanted: int, teacher: Any = None) -> tuple[Log, np.ndarray]:
        """The log, and the places in it that hold samples. Those may include games beyond the ones that are wanted."""
        new_log = partial(Log.empty, spaces=self.spaces, secrets=self.state_size, memory_size=policy.memory_size)
        expected = 0 if wanted == _ALL else wanted
        if policy.is_compiled and (needed := policy.network.spaces.encoding) != self.spaces.encoding:
            raise ValueError(f"this sparse network needs observations in `encoding={needed!r}`")
        if not self.is_compiled(policy, teacher):
            log = new_log(expected * 3 // 2 + self._spare)
            return Lockstep(deals, self.spaces, log, policy, teacher, self._threads).play(wanted, self.game_length)
        threads = 1 if deals.timed else self._threads
        share = min(wanted, math.ceil(1.5 * wanted / threads))  # the most that a quick thread may take
        while True:
            room = min(share, expected) + self._spare
            log, left = new_log(threads * room, new=self._recycler.empty), np.array([len(deals.endings), wanted])
            play = partial(_play_alone, deals, policy.packed(), log, left, share, room)
            # Compiled code does not hear Ctrl-C. So if an opponent may be slow, this thread only waits.
            starts, mine = range(0, threads * room, room), 0 if self.plan.compiled else 1
            others = [in_background(partial(play, start)) for start in starts[mine:]]
            try:
                stops = [*map(play, starts[:mine]), *(other.result() for other in others)]
            finally:
                left[loops.Left.GAMES] = 0
            if loops.NO_ROOM not in stops:
                return log, np.concatenate(list(map(np.arange, starts, stops)))
            self._spare *= 2


def _play_alone(deals: Deals, actor: np.ndarray, log: Log, left: np.ndarray, share: int, room: int, first: int) -> int:
    game = np.zeros(1, loops.GameInPlay.dtype)
    arrays = log.samples, log.observations.view(np.float32), log.secrets, log.legal, log.log_probs
    arguments = *deals.arguments, actor, *arrays, game, left, first, first + share, first + room
    return deals.watched(game, partial(loops.play_alone, *arguments))
