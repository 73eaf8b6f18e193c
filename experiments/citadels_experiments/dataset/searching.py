"""Ask bots what they make of each choice. That is slow, so each game's answers are kept until the dataset is whole."""

import itertools
import json
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

import numpy as np

from citadels_agents.seats import BotError, Note
from citadels_agents.specs import BotSpec
from citadels_experiments.dataset.games import Games
from citadels_experiments.errors import UserError
from citadels_experiments.referee.jobs import Fixture, Job, Limits
from citadels_experiments.referee.processes import Referees
from citadels_experiments.runs.inputs import Inputs
from citadels_experiments.tournament.executors import Workers

_GAMES_PER_WORKER = 16  # at a time
_SILENT = BotSpec("random", "random")


class Searches:
    """`judges` has, for each of the summary's bots, the one that is asked about its choices, if any.

    `journal` holds a line of JSON for each game so far, which an earlier attempt may have written.
    """

    def __init__(
        self,
        player: Callable[[int], BotSpec],
        judges: Sequence[BotSpec | None],
        limits: Limits,
        referees: Referees,
        workers: Workers,
        inputs: Inputs,
        journal: IO[bytes],
    ) -> None:
        self._player, self._judges, self._limits, self._inputs = player, judges, limits, inputs
        self._referees, self._workers, self._journal = referees, workers, journal
        self._earlier = self._read_journal()

    def label(self, games: Games, advance: Callable[[int], None]) -> Iterator[tuple[Games, list[dict[int, Note]]]]:
        """The games in parts, each with all its moves and, by game and step, the notes."""
        size = _GAMES_PER_WORKER * self._workers.size()
        for start in range(0, len(games), size):
            part = games.take(np.arange(start, min(start + size, len(games))))
            answers = list(itertools.islice(self._earlier, len(part)))
            advance(len(answers))
            for answer in self._workers.executor.map(self._ask, itertools.repeat(part), range(len(answers), len(part))):
                self._journal.write(json.dumps(answer).encode() + b"\n")
                self._journal.flush()
                answers.append(answer)
                advance(1)
            notes = [{int(step): note for step, note in answer["notes"].items()} for answer in answers]
            yield part.with_moves([answer["moves"] for answer in answers]), notes

    def _read_journal(self) -> Iterator[dict[str, Any]]:
        """It ends ready for the next line, without one that a kill has torn."""
        self._journal.seek(whole := 0)
        while (line := self._journal.readline()).endswith(b"\n"):
            try:
                answer = json.loads(line)
            except ValueError:
                break
            self._inputs.resume(Inputs.from_dict(answer["inputs"]), self._journal.name, "searches")
            whole += len(line)
            yield answer
        self._journal.truncate(whole)

    def _ask(self, games: Games, index: int) -> dict[str, Any]:
        bots, number = games.bots[index].tolist(), int(games.numbers[index])
        seating = Fixture(number, int(games.seeds[index]), tuple(range(len(bots))))
        moves, inputs = games.moves_of(index).tolist(), Inputs(self._inputs.files, self._inputs.written)
        if not moves:
            job = Job(list(map(self._player, bots)), games.options, [seating], self._limits)
            moves = self._referees.play(job, inputs)[0].actions
        judges = [wanted and self._judges[bot] for bot, wanted in zip(bots, games.wanted[index].tolist(), strict=True)]
        job = Job([judge or _SILENT for judge in judges], games.options, [seating], self._limits)
        try:
            notes = self._referees.notes(job, moves, inputs, strict=True)
        except BotError as error:
            names = " or ".join(dict.fromkeys(repr(judge.name) for judge in judges if judge))
            raise UserError(f"in game {number}, {names} {error.message}\n{error.details}".rstrip()) from None
        inputs.require_unchanged()
        return {"game": number, "moves": moves, "notes": notes, "inputs": inputs.as_dict()}
