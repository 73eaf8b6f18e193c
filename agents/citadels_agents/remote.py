"""Bots that ask a service for their moves, which is slow, costs money and may fail."""

import threading
from collections import Counter
from collections.abc import Mapping

import numpy as np

from citadels_env import View

UNMETERED = {"calls": 1, "unmetered_calls": 1}
"""The usage of a call whose tokens are unknown."""


class ServiceError(Exception):
    """The service gave no answer. That is no fault of the bot's play, so a tournament stops, and can resume."""


class CallRefusedError(ServiceError):
    """The budget has no room for one more call."""


class RemoteAgent:
    """A tournament asks such a bot once for each real choice, keeps its notes and adds up its usage.

    `act` runs on a thread and has no time limit but its own. Each seat of each game in progress has its own instance.
    """

    allowance: "Allowance | None" = None

    def __init__(self, concurrency: int) -> None:
        self.concurrency = concurrency
        """The most games that a tournament may have waiting for the service at once."""
        self.usage: Counter[str] = Counter()
        """Totals so far. A tournament's budget reads `calls`, `prompt_tokens` and `completion_tokens`."""
        self.note = ""
        """What the service said about the last decision, for the replay."""

    def act(self, view: View, rng: np.random.Generator) -> int | str:
        raise NotImplementedError

    def book_call(self) -> None:
        """A bot that may make several calls for one decision calls this before each."""
        if self.allowance and not self.allowance.book(self):
            raise CallRefusedError("the budget has no room for another call")


def spending(usage: Mapping[str, int]) -> Counter[str]:
    """Usage in the units of a budget."""
    return Counter(
        calls=usage.get("calls", 0), tokens=usage.get("prompt_tokens", 0) + usage.get("completion_tokens", 0)
    )


class Allowance:
    """What is `left` of a budget, by unit, shared among bots on many threads. A call is booked before it is made."""

    def __init__(self, left: Mapping[str, int]) -> None:
        self.lost_count = False
        """Whether tokens are limited, and a call was made whose tokens are unknown. No further one is booked then."""
        self._left, self._lock = dict(left), threading.RLock()
        self._under_way: dict[int, Counter[str]] = {}  # by a bot's id, its spending before its call
        self._most_tokens = 0  # of any one call

    def book(self, bot: RemoteAgent) -> bool:
        """Whether this bot may make a call, given those under way. Its earlier call is settled first."""
        with self._lock:
            is_deciding = id(bot) in self._under_way  # to break off now would waste what the decision has cost
            self.settle(bot)
            expected = {"calls": 1, "tokens": 0 if is_deciding else self._most_tokens or self._left.get("tokens", 0)}
            if self.lost_count or any(len(self._under_way) * expected[u] >= left for u, left in self._left.items()):
                return False
            self._under_way[id(bot)] = spending(bot.usage)
            bot.allowance = self
            return True

    def settle(self, bot: RemoteAgent) -> None:
        """Take the cost of this bot's call, which has ended, off what is left."""
        with self._lock:
            if id(bot) in self._under_way:
                cost = spending(bot.usage) - self._under_way.pop(id(bot))
                self._left = {unit: left - cost[unit] for unit, left in self._left.items()}
                self._most_tokens = max(self._most_tokens, cost["tokens"])
                self.lost_count |= "tokens" in self._left and cost["calls"] > 0 == cost["tokens"]
