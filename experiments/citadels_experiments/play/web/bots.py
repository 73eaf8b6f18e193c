"""The bots that a server was started with. A request can name one of these, and nothing else."""

import copy
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from citadels_agents.model_files import SHIPPED_MODELS
from citadels_agents.seats import can_search, loop_bot
from citadels_agents.specs import BotSpec
from citadels_env import Game
from citadels_experiments.play.match import Player
from citadels_experiments.referee.hosting import HostedBot, open_bot
from citadels_experiments.referee.jobs import Limits

RATED = {
    "random": ("very easy", "Makes any legal move"),
    "greedy": ("easy", "A few fixed rules: right for a first game"),
    "heuristic": ("medium", "Hand-written, sensible play"),
    "ppo": ("medium", "A network that taught itself"),
    "mcts": ("hard", "Searches ahead"),
    "champion": ("hardest", "The network with search"),
}
"""A word for each one's strength, by the leaderboard, and what it is."""

_FIRST_OPPONENT, _STAND_IN = "greedy", "heuristic"
_UNRATED = "custom"


class OfferedBot:
    """A kind of bot, for any number of seats."""

    def __init__(self, spec: BotSpec, seconds: float, name: str | None = None) -> None:
        self.spec, self.name, self._seconds = spec, name or spec.name, seconds
        self._first: Any = None
        self._lock = threading.Lock()

    @property
    def level(self) -> str:
        return RATED[self.spec.type][0] if self.spec.type in RATED and not self.spec.params else _UNRATED

    @property
    def about(self) -> str:
        """Other parameters stay on the server: they may name its files or hosts."""
        shown = {key: value for key, value in self.spec.params.items() if key == "style" or type(value) in (int, float)}
        listed = ", ".join(f"{key} {value}" for key, value in shown.items())
        return listed if self.level == _UNRATED else RATED[self.spec.type][1]

    def prepare(self) -> Any:
        """Make one and, if it is ours, let it move once, so that compiling is not charged to a move's time."""
        with self._lock:
            if self._first is None:
                bot, game = open_bot(self.spec, Limits(self._seconds)), Game(seed=0, crown=0)
                if self.spec.type in RATED:
                    Player(self.name, bot, game, 0).choose(game)
                self._first = bot
        return self._first

    def make(self) -> Any:
        """The instances of a user's bot share one process, and a compiled bot with no state serves every seat."""
        first = self.prepare()
        if isinstance(first, HostedBot):
            return copy.deepcopy(first)
        return first if loop_bot(first) and not can_search(first) else self.spec.build()

    def player(self, game: Game, seat: int) -> Player:
        bot = self.make()
        return Player(self.name, bot, game, seat, self._seconds, quick=bot is self._first)


class OfferedBots:
    def __init__(self, opponents: Sequence[BotSpec], adviser: BotSpec, seconds: float) -> None:
        self.opponents: dict[str, OfferedBot] = {}
        counts: Counter[str] = Counter()
        for spec in opponents:
            counts[spec.name] += 1
            name = spec.name if counts[spec.name] == 1 else f"{spec.name} {counts[spec.name]}"
            self.opponents[name] = OfferedBot(spec, seconds, name)
        self.default = self.opponents.get(_FIRST_OPPONENT) or next(iter(self.opponents.values()))
        self.adviser = OfferedBot(adviser, seconds)
        self.stand_in = OfferedBot(BotSpec.parse(_STAND_IN), seconds)
        self.seconds = seconds
        self._by_text = {str(bot.spec): bot for bot in (self.stand_in, *self.opponents.values())}
        self._with_other_network: dict[tuple[str, str], OfferedBot] = {}

    def saved_as(self, text: str | None, default_model: str) -> OfferedBot | None:
        """The offered bot that a saved game's text means. The text itself is never made into a bot."""
        bot = self._by_text.get(text or "")
        if bot is None or bot.spec.default_model == default_model or default_model not in SHIPPED_MODELS:
            return bot
        older = OfferedBot(replace(bot.spec, default_model=default_model), self.seconds, bot.name)
        return self._with_other_network.setdefault((bot.name, default_model), older)

    def level_of(self, text: str | None) -> str:
        """The strength of the bot that plays for a saved game's text."""
        return self._by_text.get(text or "", self.stand_in).level
