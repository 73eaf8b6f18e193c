"""Games that are stepped side by side, for a network that runs in torch and for bots in Python."""

import math
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from citadels_agents.networks.spaces import Spaces
from citadels_agents.ppo import PPOAgent, sample
from citadels_agents.threads import in_shares
from citadels_env.bot_api import MAX_SEATS
from citadels_experiments.training import loops
from citadels_experiments.training.dealing import Deals
from citadels_experiments.training.log import Log, filled, masks_of
from citadels_experiments.training.policy import Policy
from citadels_experiments.training.seating import LEARNER
from citadels_experiments.training.view_seats import ViewSeats


class Lockstep:
    """Plays in waves: it deals some games, and steps them until all are over.

    At each step, the decisions of all games are written to the end of the log, the learner's first. The others' serve
    only to ask the opponents, and the next step writes over them.
    """

    def __init__(self, deals: Deals, spaces: Spaces, log: Log, policy: Policy, teacher: Any, threads: int) -> None:
        self._deals, self._plan, self._log, self._policy, self._teacher = deals, deals.plan, log, policy, teacher
        self._actor = policy.packed()
        self._threads = threads if self._plan.compiled and not deals.timed else 1
        self._count = self._listed = 0  # the learner's samples in the log, and their legal actions
        viewers = {index: bot for index, bot in enumerate(self._plan.asked) if not _reads_arrays(bot, spaces)}
        self._view_seats = ViewSeats(deals, viewers | ({} if teacher is None else {LEARNER: teacher}))

    def play(self, wanted: int, game_length: float) -> tuple[Log, np.ndarray]:
        """Until there are `wanted` samples, or no more games. Returns the log and the places of its samples."""
        dealt, most = 0, len(self._deals.endings)
        while self._count < wanted and dealt < most:
            games = (wanted - self._count) / game_length
            # A game too many costs less than a further wave.
            games = min(math.ceil(games + games**0.5 / 2), len(self._plan.rows), most - dealt)
            self._play_wave(dealt, games, wanted - self._count)
            dealt += games
            game_length = max(self._count, 1) / dealt
        return self._log, np.arange(self._count)

    def _play_wave(self, first: int, count: int, wanted: int) -> None:
        deals = self._deals
        self._games, self._actors = np.zeros(count, loops.GameInPlay.dtype), np.zeros(count, np.int64)
        self._memories: dict[int, np.ndarray] = {}  # by policy: [game, seat, memory_size]
        deals.watched(self._games, partial(loops.deal, *deals.arguments, self._games, self._actors, first))
        rows, samples = deals.rows(np.arange(first, first + count)), np.zeros(count, np.int64)
        self._view_seats.begin(rows, self._games["state"]["seed"])
        # A game is left unfinished once those before it have enough samples, since it will be no part of the rollout.
        while len(which := np.flatnonzero((self._actors != loops.OVER) & (samples.cumsum() - samples < wanted))):
            choosers = self._plan.choosers[rows[which], self._actors[which]]
            samples[which] += choosers == LEARNER
            order = choosers.argsort(kind="stable")
            self._step(which[order], choosers[order])

    def _step(self, which: np.ndarray, choosers: np.ndarray) -> None:
        """One decision in each of these games, which come in the order of their `choosers`."""
        while self._count + len(which) > len(self._log):
            self._log = self._log.doubled()
        log, new, deals = self._log, slice(self._count, self._count + len(which)), self._deals
        bounds = choosers.searchsorted(np.arange(LEARNER, len(self._plan.asked) + 1)).tolist()
        samples = log.samples[new]
        arrays = samples, log.observations[new].view(np.float32), log.secrets[new], log.legal, log.log_probs
        loops.look.unchecked(deals.terms, self._actor, self._games, which, bounds[1], self._listed, *arrays)
        for chooser, (start, stop) in enumerate(pairwise(bounds), LEARNER):
            if start < stop:
                self._choose(chooser, which[start:stop], slice(new.start + start, new.start + stop))
        self._count += bounds[1]
        self._listed += int(samples["count"][: bounds[1]].sum())

        actions = log.legal[samples["start"] + samples["place"]]
        constants = deals.terms, deals.roster.bots, deals.roster.parameters, deals.endings, self._games, self._actors

        def move(share: slice) -> None:
            loops.move.unchecked(*constants, which[share], actions[share])

        deals.watched(self._games, partial(in_shares, move, len(which), self._threads))
        self._view_seats.follow(which, actions)

    def _choose(self, chooser: int, which: np.ndarray, at: slice) -> None:
        """Fill in the samples `at`, which are the decisions of these games."""
        log, samples = self._log, self._log.samples[at]
        bot = self._policy if chooser == LEARNER else self._plan.asked[chooser]
        if isinstance(bot, Policy) and not bot.is_compiled:
            self._consult(bot, which, at)
        if chooser in self._view_seats.bots:
            actions = np.array(self._view_seats.ask(chooser, which.tolist()))
            samples["place"] = (log.legal_lists(samples) == actions[:, None]).argmax(axis=1)
        elif not isinstance(bot, Policy):
            legal = log.legal_lists(samples)
            chances = bot.probabilities(log.observations[at], masks_of(legal, filled(samples["count"])))
            samples["place"] = (legal == sample(chances, samples["draw"])[:, None]).argmax(axis=1)

    def _consult(self, policy: Policy, which: np.ndarray, at: slice) -> None:
        log, samples, memory = self._log, self._log.samples[at], None
        if size := policy.memory_size:
            if id(policy) not in self._memories:
                self._memories[id(policy)] = np.zeros((len(self._games), MAX_SEATS, size), np.float32)
            memory = self._memories[id(policy)][which, samples["seat"]]
            if policy is self._policy:
                log.memories[at] = memory
        is_legal = filled(samples["count"])
        log_policy, samples["value"] = policy.rate(log.observations[at], log.legal_lists(samples), is_legal, memory)
        if memory is not None:
            self._memories[id(policy)][which, samples["seat"]] = memory
        samples["place"] = sample(np.exp(log_policy), samples["draw"])
        listed, start = log_policy[is_legal], samples["start"][0]
        log.log_probs[start : start + len(listed)] = listed


def _reads_arrays(bot: Any, spaces: Spaces) -> bool:
    """False for a subclass with an `act` or a `reset` of its own, which a pass over whole arrays would skip."""
    is_plain = isinstance(bot, PPOAgent) and type(bot).act is PPOAgent.act and not hasattr(bot, "reset")
    return isinstance(bot, Policy) or (is_plain and bot.spaces == spaces)
