"""One table on the server: its match, which only one thread at a time moves, and what each person may see of it."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from citadels_agents.seats import BotError
from citadels_env.actions import to_action
from citadels_experiments._support.background import in_background
from citadels_experiments._support.text import printable
from citadels_experiments.play.display.guide import page_guide
from citadels_experiments.play.match import Match
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.pages import SeatPage

_REPLY_SECONDS = 0.3  # A move's reply waits this long for the bots. The page follows slower ones as they move.
_WATCH_SECONDS = 20
_log = logging.getLogger(__name__)

T = TypeVar("T")


async def off_loop(function: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.wrap_future(in_background(function, *arguments))


@contextlib.contextmanager
def kept_private(failure: str) -> Iterator[None]:
    """An error from a file or a bot may quote cards or paths, so its words go to the server's terminal alone."""
    try:
        yield
    except ValueError as error:
        _log.warning("%s: %s", failure, printable(str(error)))
        raise HTTPException(423, f"{failure}. The server's terminal says why.") from None


class ServedTable:
    """Requests read only what `_publish` last copied from the match, which is always on disk by then."""

    def __init__(self, match: Match, roster: OfferedBots, notices: list[str]) -> None:
        self.match, self._roster, self._notices = match, roster, notices
        self.pages = {seat: SeatPage(match.game.view(seat), match.names) for seat in match.people}
        self.jobs: dict[tuple[str, int], Any] = {}
        """By kind and seat: a hint, a review or a replay page, under way or done."""
        self.last_used = time.monotonic()
        self._changed = asyncio.Event()
        self._is_moving = False
        self._publish()
        self._bots = asyncio.create_task(self._play_bots())

    @property
    def is_busy(self) -> bool:
        return self._is_moving or not self._bots.done()

    def guide(self, seat: int) -> dict[str, Any]:
        view, match = self.pages[seat].view, self.match
        facts = {"seat": seat, "people": match.people, "file": match.file.path.name}
        return page_guide(view.options, match.names, view.uniques) | facts

    def state(self, seat: int, log_start: int) -> dict[str, Any]:
        facts = {"version": self._version, "ticket": self._tickets[seat], "notices": self._shown_notices}
        return self.pages[seat].state(log_start, self._can_go_back) | facts

    async def changed_since(self, version: str | None) -> None:
        if version == self._version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _WATCH_SECONDS)

    def check_decision(self, seat: int, ticket: int) -> None:
        """Refuse a request that was meant for another decision than the one that this seat faces now."""
        if self._is_moving or ticket != self._tickets[seat] or self.pages[seat].view.actor != seat:
            raise HTTPException(409, "The game had moved on, so that was not played. This is the table now.")

    async def move(self, seat: int, ticket: int, name: str) -> None:
        self.check_decision(seat, ticket)
        if (action := to_action(name)) not in self.pages[seat].view.legal_actions():
            raise HTTPException(422, "That is not one of your choices.")
        await self._change(seat, self.match.move, action)

    async def go_back(self, seat: int, ticket: int) -> None:
        self.check_decision(seat, ticket)
        await self._change(seat, self.match.go_back)

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _change(self, seat: int, method: Callable[..., None], *arguments: Any) -> None:
        self._is_moving = True
        try:
            await off_loop(method, *arguments)
        finally:
            self._is_moving = False
        self.pages[seat].mark_as_read()
        self._publish()
        if self.match.waits_for_bot:
            self._bots = asyncio.create_task(self._play_bots())
            await asyncio.wait([self._bots], timeout=_REPLY_SECONDS)

    async def _play_bots(self) -> None:
        while self.match.waits_for_bot:
            await off_loop(self._advance)
            self._publish()

    def _advance(self) -> None:
        """What a bot did wrong may name its cards, so only the server's terminal is told."""
        match = self.match
        try:
            match.play_bots()
        except BotError as error:
            seat, stand_in = match.game.actor or 0, self._roster.stand_in
            _log.warning("%s: %s", match.file.path, printable(str(error)))
            notice = f"{match.names[seat]} could not move, so {stand_in.name} plays that seat."
            self._notices += [notice] * (notice not in self._notices)
            match.players[seat] = stand_in.player(match.game, seat)

    def _publish(self) -> None:
        match = self.match
        for seat, page in self.pages.items():
            page.view = match.game.view(seat)
        # A count of steps would tell how many choices a rival's move took.
        self._version, self._tickets, self._can_go_back = secrets.token_hex(8), list(match.tickets), match.can_go_back
        unsaved = [f"The game cannot be saved: {match.unsaved}."] if match.unsaved else []
        self._shown_notices = self._notices + unsaved
        self.wake()
