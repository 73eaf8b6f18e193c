"""Ask bots what they make of each choice. That is slow, so each game's answers are kept until the dataset is whole."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from citadels_agents.seats import BotError, Note
from citadels_agents.specs import BotSpec
from citadels_experiments.dataset.games import Games
from citadels_experiments.errors import UserError
from citadels_experiments.referee.jobs import Fixture, Job, Limits
from citadels_experiments.referee.processes import referees_of
from citadels_experiments.runs import Run

SEARCHES = "searches.jsonl"
_GAMES_PER_WORKER = 16  # at a time
_SILENT = BotSpec("random", "random")


class Searches:
    """`judges` has, for each of the summary's bots, the one that is asked about its choices, if any."""

    def __init__(
        self, player: Callable[[int], BotSpec], judges: Sequence[BotSpec | None], limits: Limits, run: Run
    ) -> None:
        self._player, self._judges, self._limits, self._run = player, judges, limits, run
        self._referees, self._journal = referees_of(run.id), run.folder.journal(SEARCHES, key="game")

    def label(self, games: Games) -> Iterator[tuple[Games, list[dict[int, Note]]]]:
        """The games in parts, each with all its moves and, by game and step, the notes."""
        for part in games.parts(_GAMES_PER_WORKER * self._run.workers.size()):
            indices = {number: index for index, number in enumerate(part.numbers.tolist())}
            answers = list(self._run.map(functools.partial(self._ask, part), indices, self._journal))
            notes = [{int(step): note for step, note in answer["notes"].items()} for answer in answers]
            yield part.with_moves([answer["moves"] for answer in answers]), notes

    def _ask(self, games: Games, index: int) -> dict[str, Any]:
        bots, number = games.bots[index].tolist(), int(games.numbers[index])
        seating = Fixture(number, int(games.seeds[index]), tuple(range(len(bots))))
        moves = games.moves_of(index).tolist()
        if not moves:
            job = Job(list(map(self._player, bots)), games.options, [seating], self._limits)
            moves = self._referees.play(job)[0].actions
        judges = [wanted and self._judges[bot] for bot, wanted in zip(bots, games.wanted[index].tolist(), strict=True)]
        job = Job([judge or _SILENT for judge in judges], games.options, [seating], self._limits)
        try:
            notes = self._referees.notes(job, moves, strict=True)
        except BotError as error:
            names = " or ".join(dict.fromkeys(repr(judge.name) for judge in judges if judge))
            raise UserError(f"in game {number}, {names} {error.message}\n{error.details}".rstrip()) from None
        return {"moves": moves, "notes": notes}
