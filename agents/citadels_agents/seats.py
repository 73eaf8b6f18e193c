"""The one way to drive a bot: reset it, show it its view and log, ask it, and check its answer."""

import hashlib
import itertools
import math
import reprlib
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from citadels_agents.base import acts_in_batches
from citadels_env import Action, CompiledBot, Game, GameOptions, View
from citadels_env.actions import to_action
from citadels_env.compiled_bots import compiled_bot

Note = dict[str, Any]
"""What a bot makes of a decision: `policy`, or `visits` and `values`, each a number by action name."""

_MAX_MESSAGE, _MAX_DETAILS = 2000, 20_000  # characters


class BotError(ValueError):
    """A bot's fault. `kind` is raised, timeout, illegal or crashed, and `details` says where in its code."""

    def __init__(self, kind: str, message: str, details: str = "", bot: str = "") -> None:
        super().__init__(kind, message, details, bot)
        self.kind, self.message, self.details, self.bot = kind, message[:_MAX_MESSAGE], details[-_MAX_DETAILS:], bot

    def __str__(self) -> str:
        return f"{self.bot or 'the bot'} could not play: it {self.message}\n{self.details}".rstrip()

    @classmethod
    def raised(cls, error: BaseException, bot: str = "") -> "BotError":
        """For an error that was caught just outside the bot's code."""
        frames = "".join(traceback.format_tb(error.__traceback__)[1:])
        return cls("raised", f"raised {traceback.format_exception_only(error)[-1].strip()}", frames, bot)


def seat_rng(seed: int, seat: int, purpose: str = "bot") -> np.random.Generator:
    """A seat's random stream. The seed is hashed, as a generator shows its seed and the game's seed tells the deck."""
    return np.random.default_rng(int.from_bytes(hashlib.sha256(f"{purpose} {seed} {seat}".encode()).digest()[:16]))


def loop_bot(bot: Any) -> CompiledBot | None:
    """What a compiled loop may play in this bot's place. A loop calls no `reset`, so a bot with one needs a `Seat`."""
    return None if hasattr(bot, "reset") else compiled_bot(bot)


def can_search(bot: Any) -> bool:
    """Only a built-in bot is asked to `search`: in a user's class that name may mean anything."""
    return hasattr(bot, "search") and type(bot).__module__.startswith("citadels_agents.")


def gives_notes(bot: Any) -> bool:
    return can_search(bot) or hasattr(bot, "policy")


class Seat:
    """A bot in one seat of one game. Making it resets the bot. Whatever the bot does wrong is raised as a `BotError`.

    The bot runs here with no time limit, unless it comes from `citadels_experiments.referee.hosting.open_bot`.
    """

    def __init__(self, bot: Any, number: int, options: GameOptions, name: str | None = None) -> None:
        self.bot, self.number, self.name = bot, number, name or getattr(bot, "bot_name", type(bot).__name__)
        self.batched = acts_in_batches(bot)
        if hasattr(bot, "reset"):
            self._call(bot.reset, number, options)

    def act(self, game: Game, rng: np.random.Generator) -> Action:
        """The bot's move, which is legal and not yet played."""
        return self.answer(game.view(self.number), rng)

    def answer(self, view: View, rng: np.random.Generator) -> Action:
        """As `act`, for a caller that holds only the view."""
        if self.batched:
            return self.answer_all([view], [rng])[0]
        legal = view.legal_actions()
        return self._call(_legal, self._call(self.bot.act, view, rng), legal)

    def answer_all(self, views: Sequence[View], rngs: Sequence[np.random.Generator]) -> list[Action]:
        """The moves of a `batched` bot in many games at once. It must have been seated in each."""
        choices = [view.legal_actions() for view in views]
        answers = self._call(_listed, self._call(self.bot.act_batch, list(views), list(rngs)), len(views))
        return [self._call(_legal, answer, legal) for answer, legal in zip(answers, choices, strict=True)]

    def note(self, game: Game, rng: np.random.Generator) -> Note:
        """A search's visits and values, or a policy's probabilities, or nothing if the bot has neither."""
        if can_search(self.bot):
            return search_note(self._call(self.bot.search, game.view(self.number), rng))
        if hasattr(self.bot, "policy"):
            policy = self.policy(game.view(self.number))
            return {"policy": {action: round(share, 4) for action, share in policy.items()}}
        return {}

    def policy(self, view: View) -> dict[str, float]:
        """The bot's `policy`, as plain data."""
        return self._call(_probabilities, self._call(self.bot.policy, view))

    def choose(self, game: Game, rng: np.random.Generator) -> tuple[Action, Note]:
        """The bot's move with its note. A search runs once for both, and a forced move has no note."""
        if len(game.legal_actions()) == 1:
            return self.act(game, rng), {}
        if can_search(self.bot):
            report = self._call(self.bot.search, game.view(self.number), rng)
            return report.best, search_note(report)
        return self.act(game, rng), self.note(game, rng)

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except BotError as error:
            raise BotError(error.kind, error.message, error.details, self.name) from error.__cause__
        except (Exception, SystemExit) as error:
            raise BotError.raised(error, self.name) from error


def search_note(report: Any) -> Note:
    return {
        "visits": {str(line.action): line.visits for line in report.actions},
        "values": {str(line.action): round(line.values[report.seat], 4) for line in report.actions if line.values},
    }


def _legal(answer: Any, legal: Sequence[Action]) -> Action:
    action = answer if type(answer) is Action else to_action(answer)
    if action is None or action not in legal:
        known = isinstance(answer, str) or type(answer) is Action
        shown = repr(str(answer)[:200]) if known else reprlib.repr(answer)
        raise BotError("illegal", f"played {shown}, which is illegal (legal: {', '.join(map(str, legal))})")
    return action


def _listed(answers: Any, count: int) -> list[Any]:
    listed = list(itertools.islice(answers, count + 1))
    if len(listed) != count:
        found = len(listed) if len(listed) < count else "too many"
        raise ValueError(f"act_batch returned {found} actions for {count} views")
    return listed


def _probabilities(policy: Any) -> dict[str, float]:
    return {str(action): float(share) for action, share in policy.items() if math.isfinite(share)}
