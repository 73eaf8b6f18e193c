"""All the tables of a server: making them, finding one by a seat's link, and opening one again from its file."""

import asyncio
import contextlib
import hashlib
import re
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from citadels_experiments.errors import UserError, users_mistake
from citadels_experiments.play.match import Match, SavedGame, SaveFile
from citadels_experiments.play.match.saving import MatchSeats
from citadels_experiments.play.web.bots import OfferedBots
from citadels_experiments.play.web.forms import NewTable
from citadels_experiments.play.web.tables import ServedTable, kept_private, off_loop

MAX_SAVED_GAMES = 10_000
IDLE_SECONDS = 600
_TOKEN = re.compile(r"([0-9a-f]{12})[\w-]{32}", re.ASCII)  # the table's number, and 192 random bits
_NO_SUCH_SEAT = "This link leads to no seat. Check that it is whole, and that the server has the same --games folder."

_Opened = tuple[Match, list[str]]


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Lobby:
    """At most `max_tables` are in memory. A finished or idle one makes room, and comes back when it is asked for."""

    def __init__(self, folder: Path, roster: OfferedBots, max_tables: int, seed: int | None = None) -> None:
        self.roster, self._folder, self._max_tables, self._seed = roster, folder, max_tables, seed
        self._saved = sum(1 for _ in folder.glob("game-*.json"))
        self._tables: dict[str, ServedTable] = {}
        self._opening: dict[str, asyncio.Task[ServedTable]] = {}

    async def create(self, form: NewTable) -> dict[str, Any]:
        """The players' names, and each person's link. No later reply holds a link."""
        if unknown := [place.bot for place in form.seats if place.bot not in (None, *self.roster.opponents)]:
            raise UserError(f"this server has no bot {unknown[0]!r}. It offers: {', '.join(self.roster.opponents)}")
        if self._saved + len(self._opening) >= MAX_SAVED_GAMES:
            raise HTTPException(429, f"The server's folder holds its limit of {MAX_SAVED_GAMES:,} games.")
        number = secrets.token_hex(6)
        tokens = [number + secrets.token_urlsafe(24) if place.bot is None else None for place in form.seats]
        seed = None if self._seed is None else self._seed + self._saved + len(self._opening)
        names = (await self._admit(number, lambda: self._deal(number, form, tokens, seed))).match.names
        self._saved += 1
        links = [{"seat": s, "name": names[s], "link": f"/seat/{token}"} for s, token in enumerate(tokens) if token]
        return {"names": names, "links": links}

    async def find(self, token: str) -> tuple[ServedTable, int]:
        number = found[1] if (found := _TOKEN.fullmatch(token)) else ""
        table = self._tables.get(number)
        if table is None and number and self._path(number).is_file():
            table = await (self._opening.get(number) or self._admit(number, lambda: self._reopen(number)))
        if table is None or _hashed(token) not in table.match.seating.link_hashes:
            raise HTTPException(404, _NO_SUCH_SEAT)
        table.last_used = time.monotonic()
        return table, table.match.seating.link_hashes.index(_hashed(token))

    def wake(self) -> None:
        """Answer every browser that is waiting for a change."""
        for table in self._tables.values():
            table.wake()

    def close(self) -> None:
        for table in self._tables.values():
            table.match.file.close()

    def _admit(self, number: str, make: Callable[[], _Opened]) -> asyncio.Task[ServedTable]:
        async def admit() -> ServedTable:
            try:
                match, notices = await off_loop(make)
                self._tables[number] = ServedTable(match, self.roster, notices)
                return self._tables[number]
            finally:
                del self._opening[number]

        if len(self._tables) + len(self._opening) >= self._max_tables:
            self._make_room()
        self._opening[number] = asyncio.create_task(admit())
        return self._opening[number]

    def _make_room(self) -> None:
        for number, table in sorted(self._tables.items(), key=lambda item: item[1].last_used):
            is_idle = table.match.game.is_over or time.monotonic() - table.last_used > IDLE_SECONDS
            if is_idle and not table.is_busy and not table.match.unsaved:
                self._tables.pop(number).match.file.close()
                return
        raise HTTPException(429, f"The server is at its limit of {self._max_tables} tables in play. Try again later.")

    def _path(self, number: str) -> Path:
        return self._folder / f"game-{number}.json"

    def _deal(self, number: str, form: NewTable, tokens: list[str | None], seed: int | None) -> _Opened:
        with users_mistake():
            game = form.game(seed)
        bots = [None if place.bot is None else self.roster.opponents[place.bot] for place in form.seats]
        names = [bot.name if bot else place.name for bot, place in zip(bots, form.seats, strict=True)]
        seating = MatchSeats.of(
            [bot.spec if bot else None for bot in bots], [token and _hashed(token) for token in tokens]
        )
        with kept_private("The table could not be set up"):
            players = {seat: bot.player(game, seat) for seat, bot in enumerate(bots) if bot}
            match = Match(game, names, seating, players, SaveFile(self._path(number), is_new=True))
        match.save()
        return match, []

    def _reopen(self, number: str) -> _Opened:
        with kept_private("This game cannot be opened"), contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(contextlib.closing(SaveFile(self._path(number), is_new=False)))
            saved, stand_in, players, notices = SavedGame.load(file.path), self.roster.stand_in, {}, []
            for seat, text in enumerate(saved.seating.bots):
                if text is not None:
                    bot = self.roster.saved_as(text)
                    players[seat] = (bot or stand_in).player(saved.game, seat)
                    if bot is None:
                        notices.append(f"This server lacks the bot in seat {seat}, so {stand_in.name} plays there.")
            on_failure.pop_all()
        return Match(saved.game, saved.names, saved.seating, players, file, saved.notes), notices
