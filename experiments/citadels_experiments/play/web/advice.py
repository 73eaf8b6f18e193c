"""Hints and reviews for a seat, a few at a time and each within a time limit."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from starlette.exceptions import HTTPException

from citadels_agents.seats import Seat
from citadels_env import Replay, View
from citadels_experiments._support.background import in_background
from citadels_experiments.analysis import advise, gives_values, review
from citadels_experiments.play.replay_page import render_page
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.failures import kept_private
from citadels_experiments.play.web.pages import SeatPage
from citadels_experiments.play.web.tables import ServedTable

AT_ONCE = 2  # of each kind of job; the others wait
REVIEW_MOVES = 20  # A review may take as long as this many moves.
_SEARCHES = 8
_LIKELY, _MOST_GUESSES = 0.1, 3


@dataclass
class AdviceJob:
    ticket: int
    seconds: float
    done: int = 0
    total: int = 0
    deadline: float = float("inf")
    task: asyncio.Task[Any] = field(init=False)

    def progress(self, done: int, total: int) -> None:
        """A thread cannot be stopped from outside, so the job gives up here."""
        self.done, self.total = done, total
        if time.monotonic() > self.deadline:
            raise TimeoutError


class Adviser:
    """Each seat has one job of each kind, so asking again and again costs nothing more."""

    def __init__(self, roster: OfferedBots) -> None:
        self._bot, self._seconds = roster.adviser, roster.seconds
        self._slots = {kind: asyncio.Semaphore(AT_ONCE) for kind in ("hint", "review", "replay")}

    async def hint(self, table: ServedTable, seat: int, ticket: int) -> dict[str, Any]:
        table.check_decision(seat, ticket)
        view = table.pages[seat].view
        job = self._job("hint", table, seat, ticket, self._seconds, lambda job: self._hint(view, job))
        return dict(await job.task)

    async def review(self, table: ServedTable, seat: int) -> dict[str, Any]:
        """The review if it is ready, or else how far it has come."""
        _check_is_over(table, seat)
        seconds = self._seconds * REVIEW_MOVES
        job = self._job("review", table, seat, 0, seconds, lambda job: self._review(table.match.replay(), seat, job))
        if not job.task.done():
            return {"done": job.done, "total": job.total}
        if job.task.exception():
            del table.jobs["review", seat]
        return {"review": job.task.result()}

    async def replay_page(self, table: ServedTable, seat: int) -> str:
        _check_is_over(table, seat)
        replay = table.match.replay
        job = self._job("replay", table, seat, 0, self._seconds, lambda _: render_page(replay(), seat, is_served=True))
        return str(await job.task)

    def _job(
        self, kind: str, table: ServedTable, seat: int, ticket: int, seconds: float, work: Callable[[AdviceJob], Any]
    ) -> AdviceJob:
        job: AdviceJob | None = table.jobs.get((kind, seat))
        has_failed = job and kind != "review" and job.task.done() and job.task.exception()
        if job is None or job.ticket != ticket or has_failed:
            if job:
                job.deadline = 0
            job = table.jobs[kind, seat] = AdviceJob(ticket, seconds)
            job.task = asyncio.create_task(self._run(kind, job, work))
        return job

    async def _run(self, kind: str, job: AdviceJob, work: Callable[[AdviceJob], Any]) -> Any:
        try:
            with kept_private(f"The {kind} failed"):
                async with self._slots[kind]:
                    job.progress(0, 0)
                    if kind != "replay":
                        await asyncio.wrap_future(in_background(self._bot.prepare))
                    job.deadline = min(job.deadline, time.monotonic() + job.seconds)
                    return await asyncio.wait_for(asyncio.wrap_future(in_background(work, job)), job.seconds)
        except TimeoutError:
            raise HTTPException(429, f"The {kind} took longer than its limit of {job.seconds:g} seconds.") from None

    def _hint(self, view: View, job: AdviceJob) -> dict[str, Any]:
        bot, name = self._bot.make(), self._bot.name
        if not gives_values(bot):
            best = Seat(bot, view.seat, view.options).answer(view, np.random.default_rng(0))
            return {"bot": name, "best": str(best), "level": [str(best)], "actions": [], "characters": []}
        advice = advise(view, bot, searches=_SEARCHES, progress=job.progress)
        guesses = [
            (seat, [pair for pair in odds.items() if pair[0] not in view.revealed[seat] and pair[1] >= _LIKELY])
            for seat, odds in enumerate(advice.characters)
            if seat != view.seat
        ]
        return {
            "bot": name,
            "best": str(advice.actions[0].action),
            "level": advice.as_dict()["level"],
            "actions": advice.as_dict()["actions"],
            "characters": [[seat, odds[:_MOST_GUESSES]] for seat, odds in guesses if odds],
        }

    def _review(self, replay: Replay, seat: int, job: AdviceJob) -> dict[str, Any]:
        bot = self._bot.make()
        if not gives_values(bot):
            raise HTTPException(422, f"The bot {self._bot.name} cannot review. Start the server with --hints champion.")
        found = review(replay, seat, bot, progress=job.progress)
        return {
            "bot": self._bot.name,
            "choices": len(found.moves),
            "loss_share": found.loss_share,
            "mistakes": [asdict(move) | _table_before(replay, move.step, seat) for move in found.mistakes],
            "chances": found.as_dict()["chances"],
        }


def _table_before(replay: Replay, step: int, seat: int) -> dict[str, Any]:
    game = replay.first_game()
    for action in replay.actions[: step - 1]:
        game.step(action)
    page = SeatPage(game.view(seat), replay.names)
    return page.table() | {"lines": len(page.log)}


def _check_is_over(table: ServedTable, seat: int) -> None:
    if not table.pages[seat].view.is_over:
        raise HTTPException(409, "The game is not over yet.")
