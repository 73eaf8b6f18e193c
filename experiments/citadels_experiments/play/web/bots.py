"""The bots that a server was started with. A request can name one of these, and nothing else."""

import copy
import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any

from citadels_agents.seats import can_search, loop_bot
from citadels_agents.specs import BotSpec
from citadels_env import Game
from citadels_experiments.play.match import Player
from citadels_experiments.referee.hosting import HostedBot, open_bot
from citadels_experiments.referee.jobs import Limits

ABOUT = {
    "random": "Makes any legal move",
    "greedy": "A few fixed rules: a gentle start",
    "heuristic": "Hand-written, sensible play",
    "mcts": "Searches ahead: a hard opponent",
    "ppo": "A trained network, which moves at once",
    "champion": "The network with search: the strongest",
}
DEFAULT_BOT = "heuristic"


class OfferedBot:
    """A kind of bot, for any number of seats."""

    def __init__(self, spec: BotSpec, seconds: float, name: str | None = None) -> None:
        self.spec, self.name, self._seconds = spec, name or spec.name, seconds
        self._first: Any = None
        self._lock = threading.Lock()

    @property
    def about(self) -> str:
        """Other parameters stay on the server: they may name its files or hosts."""
        shown = {key: value for key, value in self.spec.params.items() if key == "style" or type(value) in (int, float)}
        return ", ".join(f"{key} {value}" for key, value in shown.items()) or ABOUT.get(self.spec.type, "")

    def prepare(self) -> Any:
        """Make one and, if it is ours, let it move once, so that compiling is not charged to a move's time."""
        with self._lock:
            if self._first is None:
                bot, game = open_bot(self.spec, Limits(self._seconds)), Game(seed=0, crown=0)
                if self.spec.type in ABOUT:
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
        return Player(self.name, self.make(), game, seat, self._seconds)


class OfferedBots:
    def __init__(self, opponents: Sequence[BotSpec], adviser: BotSpec, seconds: float) -> None:
        self.opponents: dict[str, OfferedBot] = {}
        counts: Counter[str] = Counter()
        for spec in opponents:
            counts[spec.name] += 1
            name = spec.name if counts[spec.name] == 1 else f"{spec.name} {counts[spec.name]}"
            self.opponents[name] = OfferedBot(spec, seconds, name)
        self.default = self.opponents.get(DEFAULT_BOT) or next(iter(self.opponents.values()))
        self.adviser = OfferedBot(adviser, seconds)
        self.stand_in = OfferedBot(BotSpec.parse(DEFAULT_BOT), seconds)
        self.seconds = seconds

    def saved_as(self, text: str) -> OfferedBot | None:
        """The offered bot that a saved game's text means. The text itself is never made into a bot."""
        return next((bot for bot in self.opponents.values() if str(bot.spec) == text), None)
