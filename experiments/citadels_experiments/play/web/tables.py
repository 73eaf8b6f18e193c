"""One table on the server: its match, which only one thread at a time moves, and what each person may see of it."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any

from starlette.exceptions import HTTPException

from citadels_agents.seats import BotError
from citadels_env.actions import to_action
from citadels_experiments._support.background import in_background
from citadels_experiments.play.display.guide import page_guide
from citadels_experiments.play.match import Match
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.failures import tell_terminal
from citadels_experiments.play.web.pages import SeatPage

_REPLY_SECONDS = 0.3  # A move's reply waits this long for the bots. The page follows slower ones as they move.
_WATCH_SECONDS = 10
_RETRY_SECONDS = 1


class ServedTable:
    """Requests read only what `_publish` last copied from the match, which is always on disk by then."""

    def __init__(self, number: str, match: Match, roster: OfferedBots, notices: list[str]) -> None:
        self.number, self.match, self.roster, self.notices = number, match, roster, notices
        self._shown = match.game.clone()
        persons = [seat for seat in range(match.game.players) if match.seating.is_persons(seat)]
        self.pages = {seat: SeatPage(self._shown.view(seat), match.names) for seat in persons}
        self.jobs: dict[tuple[str, int], Any] = {}
        """By kind and seat: a hint, a review or a replay page, under way or done."""
        self.last_used = self.last_move = time.monotonic()
        self.last_seen = dict.fromkeys(persons, self.last_used)
        self._changed, self._lock = asyncio.Event(), asyncio.Lock()
        self._publish()
        self._bots = asyncio.create_task(self._play_bots())

    @property
    def is_busy(self) -> bool:
        return self._lock.locked() or not self._bots.done()

    @property
    def actor(self) -> int | None:
        return self._shown.actor

    def guide(self, seat: int) -> dict[str, Any]:
        view, people = self.pages[seat].view, [seat for seat, bot in enumerate(self.seating.bots) if bot is None]
        facts = {"seat": seat, "people": people, "file": self.match.file.path.name}
        return page_guide(view.options, self.names, view.uniques) | facts

    def state(self, seat: int, log_start: int, with_beats: bool) -> dict[str, Any]:
        facts = {"version": self._version, "ticket": self._tickets[seat], "rematch": bool(self.seating.rematch)}
        state = self.pages[seat].state(log_start, self._can_go_back, with_beats) | facts
        if self.seating.bots[seat] is not None:
            state["decision"] = None
        return state | {"notices": list(self.notices), "trouble": self._trouble}

    async def changed_since(self, version: str | None) -> None:
        if version == self._version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _WATCH_SECONDS)

    def check_decision(self, seat: int, ticket: int) -> None:
        """Refuse a request that was meant for another decision than the one that this seat faces now."""
        if ticket != self._tickets[seat] or self.actor != seat or self.seating.bots[seat] is not None:
            raise HTTPException(409, "The game had moved on, so that was not played. This is the table now.")

    async def move(self, seat: int, ticket: int, name: str) -> None:
        self.check_decision(seat, ticket)
        async with self.changing():
            self.check_decision(seat, ticket)  # Another request may have had its turn in between.
            if (action := to_action(name)) not in self.pages[seat].view.legal_actions():
                raise HTTPException(422, "That is not one of your choices.")
            await asyncio.to_thread(self.match.move, action)
            self.pages[seat].mark_as_read()
        if not self._bots.done():
            await asyncio.wait([self._bots], timeout=_REPLY_SECONDS)

    async def go_back(self, seat: int, ticket: int) -> None:
        async with self.changing():
            self.check_decision(seat, ticket)
            await asyncio.to_thread(self.match.go_back)

    @contextlib.asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Only this block may change the match. Afterwards everybody is told, and the bots go on."""
        async with self._lock:
            yield
            self._publish()
        if self.match.waits_for_bot and self._bots.done():
            self._bots = asyncio.create_task(self._play_bots())

    def wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _play_bots(self) -> None:
        while self.match.waits_for_bot or self.match.unsaved:
            async with self.changing():
                await asyncio.wrap_future(in_background(self.match.save if self.match.unsaved else self._advance))
            if self.match.unsaved:
                await asyncio.sleep(_RETRY_SECONDS)

    def _advance(self) -> None:
        """What a bot did wrong may name its cards, so only the server's terminal is told."""
        match = self.match
        try:
            match.play_bots()
        except BotError as error:
            seat, stand_in = match.game.actor or 0, self.roster.stand_in
            tell_terminal(match.file.path, error)
            notice = f"{match.names[seat]} could not move, so a {stand_in.level} bot plays that seat."
            self.notices += [notice] * (notice not in self.notices)
            match.players[seat] = stand_in.player(match.game, seat)

    def _publish(self) -> None:
        match = self.match
        # A count of steps would tell how many choices a rival's move took.
        self._version = secrets.token_hex(8)
        self._trouble = match.unsaved and f"The game cannot be saved ({match.unsaved}). It goes on when it can be."
        if not match.unsaved:
            self.names, self.seating = match.names, match.seating
            self._tickets, self._can_go_back = match.tickets, match.can_go_back
            self._catch_up()
        self.wake()

    def _catch_up(self) -> None:
        """Show the pages each step that had an event, and the last one."""
        history, shown = self.match.game.history, len(self._shown.history)
        if len(history) < shown:
            self._shown = self.match.game.clone()
            self._show()
        for count, action in enumerate(history[shown:], shown + 1):
            self._shown.step(action)
            if self._shown.record.event_count or count == len(history):
                self._show()

    def _show(self) -> None:
        self.last_move = time.monotonic()
        for seat, page in self.pages.items():
            page.names = self.names
            page.see(self._shown.view(seat))
