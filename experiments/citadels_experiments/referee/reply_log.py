"""A run's record of what its remote bots answered, and of what that cost.

Each answer is appended as it comes, so a run that stops for any reason never pays for a move twice.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter

from citadels_agents.remote import spending
from citadels_experiments.errors import RunError
from citadels_experiments.runs.files import DamagedError, RunFolder
from citadels_experiments.runs.journal import Journal

REPLIES = "replies.jsonl"
REPLIES_VERSION = 1

Place = tuple[int, int, int]
"""A game's number, a step, and the checksum of the moves before it, in case a rival plays otherwise next time."""


class BudgetError(RunError):
    """The run's budget for remote bots is spent."""


class LoggedReply(NamedTuple):
    game: int
    step: int
    past: int
    bot: str
    action: int | None
    """None after a fault, or if the service failed."""
    fault: str | None
    note: str
    usage: dict[str, int]

    @property
    def place(self) -> Place:
        return self.game, self.step, self.past


class AwaitedReply(LoggedReply):
    """Stands for a decision under way. It is logged only if no answer follows, as the call may still be paid for."""


_ANSWER = TypeAdapter(LoggedReply)


def place_of(game: int, history: Sequence[int]) -> Place:
    return game, len(history), zlib.crc32(" ".join([str(int(action)) for action in history]).encode())


def _read(journal: Journal) -> Iterator[LoggedReply]:
    for record in journal:
        try:
            yield _ANSWER.validate_python([record.get(name) for name in LoggedReply._fields])
        except ValueError:
            raise DamagedError(journal.path, "a line is not a reply", "Put back a good copy.") from None


def replies_in(folder: RunFolder, game: int, history: Sequence[int]) -> dict[int, str]:
    """By step, the notes of the remote bots in the game that went this way."""
    journal = folder.journal(REPLIES, REPLIES_VERSION, strict=True)
    answers = (answer for answer in _read(journal) if answer.game == game and answer.note)
    return {answer.step: answer.note for answer in answers if answer.place == place_of(game, history[: answer.step])}


class ReplyLog:
    def __init__(self, folder: RunFolder, budget: Mapping[str, int], advance: Callable[[int], None]) -> None:
        self._folder, self.budget, self._advance = folder, budget, advance
        self._journal, self._has_grown = folder.journal(REPLIES, REPLIES_VERSION, strict=True), False
        self.games = 0
        self._awaited: dict[int, AwaitedReply] = {}  # by game
        self.usage: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by bot, over all attempts at the run
        self._by_game: defaultdict[int, dict[Place, LoggedReply]] = defaultdict(dict)
        for answer in _read(self._journal):
            self._count(answer)

    def add(self, answer: LoggedReply) -> None:
        if isinstance(answer, AwaitedReply):
            self._awaited[answer.game] = answer
        else:
            self._awaited.pop(answer.game, None)
            self._write(answer)

    def close(self) -> None:
        """From now on, spending that goes missing from the file is noticed, even if the run is unfinished."""
        self._give_up_waiting()
        if self._has_grown:
            self._folder.seal(REPLIES)

    def end_game(self) -> None:
        """Such games are slow enough for a progress bar to count them one by one."""
        self.games += 1
        self._advance(1)

    def answers(self, games: Iterable[int]) -> dict[Place, LoggedReply]:
        """The last answer at each place in these games, without its note."""
        return {place: answer for game in games for place, answer in self._by_game.get(game, {}).items()}

    def left(self) -> dict[str, int]:
        """What remains of each part of the budget that has a limit. No referee may be at work."""
        self._give_up_waiting()
        spent = self._spent()
        return {unit: limit - spent[unit] for unit, limit in self.budget.items()}

    def exhausted(self) -> BudgetError:
        unit, spent = next(unit for unit, left in self.left().items() if left <= 0), self._spent()
        return BudgetError(
            f"the budget of {self.budget[unit]:,} {unit} is spent: the bots have used {spent['calls']:,} calls and "
            f"{spent['tokens']:,} tokens. Raise budget.{unit} to go on; no move will be asked for twice."
        )

    def _spent(self) -> Counter[str]:
        return sum(map(spending, self.usage.values()), Counter())

    def _give_up_waiting(self) -> None:
        while self._awaited:
            self._write(self._awaited.popitem()[1])

    def _write(self, answer: LoggedReply) -> None:
        self._journal.append(answer._asdict())
        self._has_grown = True
        self._count(answer)

    def _count(self, answer: LoggedReply) -> None:
        self.usage[answer.bot].update(answer.usage)
        self._by_game[answer.game][answer.place] = answer._replace(note="", usage={})
