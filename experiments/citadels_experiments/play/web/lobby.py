"""All the tables of a server: making them, finding one by a link, and opening one again from its file."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from starlette.exceptions import HTTPException

from citadels_env import Game, GameOptions
from citadels_experiments._support.background import in_background
from citadels_experiments.errors import UserError
from citadels_experiments.play.match import Match, MatchSeats, SavedGame, SaveError, SaveFile
from citadels_experiments.play.web import friends, tokens
from citadels_experiments.play.web.bots import OfferedBot, OfferedBots
from citadels_experiments.play.web.failures import kept_private
from citadels_experiments.play.web.folder import SAVED_GAMES
from citadels_experiments.play.web.forms import NewTable
from citadels_experiments.play.web.tables import ServedTable

MAX_SAVED_GAMES = 10_000
IDLE_SECONDS = 600
_NO_SUCH_SEAT = (
    "This link leads to no seat. Check that it is whole, and that the server has the same --games folder. "
    "A link also stops working when its seat is taken through a new invitation."
)

_Opened = tuple[Match, list[str]]


class Lobby:
    """At most `max_tables` are in memory. A finished or idle one makes room, and comes back when it is asked for."""

    def __init__(self, folder: Path, roster: OfferedBots, max_tables: int, seed: int | None = None) -> None:
        self.roster, self._folder, self._max_tables, self._seed = roster, folder, max_tables, seed
        self._saved = sum(1 for _ in folder.glob(SAVED_GAMES))
        self._tables: dict[str, ServedTable] = {}
        self._opening: dict[str, asyncio.Task[ServedTable]] = {}

    async def create(self, form: NewTable) -> dict[str, Any]:
        """The players' names, the first person's key, and an invitation for each other person."""
        if unknown := [place.bot for place in form.seats if place.bot not in (None, *self.roster.opponents)]:
            raise UserError(f"this server has no bot {unknown[0]!r}. It offers: {', '.join(self.roster.opponents)}")
        bots = [None if place.bot is None else self.roster.opponents[place.bot] for place in form.seats]
        number = tokens.new_number()
        (host, key), *guests = [(seat, tokens.new_token(number)) for seat, bot in enumerate(bots) if bot is None]
        names = (await self._set_up(number, form.options(), form.names(), bots, (host, key), dict(guests))).names
        invitations = [friends.invitation_link(seat, names[seat], token) for seat, token in guests]
        return {"names": names, "links": [{"seat": host, "name": names[host], "link": f"/seat/{key}"}, *invitations]}

    async def rematch(self, key: str) -> str:
        """This seat's key to the next game of the same players. Whoever asks first sets that table up."""
        table, seat = await self.find(key)
        async with table.changing():
            if table.actor is not None:
                raise HTTPException(409, "The game is not over yet.")
            if (number := table.seating.rematch) is None:
                number, match = tokens.new_number(), table.match
                bots = [
                    None if other in table.pages else self._saved_bot(match.seating, other) or self.roster.stand_in
                    for other in range(match.game.players)
                ]
                # Nobody is given these invitations. They hold each seat until its player asks for the rematch too.
                guests = {other: tokens.new_token(number) for other in table.pages if other != seat}
                host = (seat, tokens.derived_token(number, key))
                await self._set_up(number, match.game.options, match.names, bots, host, guests)
                await asyncio.to_thread(_note_rematch, match, number)
        new_key = tokens.derived_token(number, key)
        await friends.claim(await self.table_of(new_key), seat, new_key)
        return new_key

    async def table_of(self, token: str) -> ServedTable:
        number = tokens.number_in(token) or ""
        table = self._tables.get(number)
        if table is None and number and self._path(number).is_file():
            table = await (self._opening.get(number) or self._admit(number, lambda: self._reopen(number)))
        if table is None:
            raise HTTPException(404, _NO_SUCH_SEAT)
        return table

    async def find(self, key: str) -> tuple[ServedTable, int]:
        """The table and the seat that a key opens."""
        table = await self.table_of(key)
        if (key_hash := tokens.hashed(key)) not in table.seating.link_hashes:
            raise HTTPException(404, _NO_SUCH_SEAT)
        seat = table.seating.link_hashes.index(key_hash)
        table.last_used = table.last_seen[seat] = time.monotonic()
        return table, seat

    def wake(self) -> None:
        """Answer every browser that is waiting for a change."""
        for table in self._tables.values():
            table.wake()

    def close(self) -> None:
        for table in self._tables.values():
            table.match.file.close()

    async def _set_up(
        self,
        number: str,
        options: GameOptions,
        names: Sequence[str],
        bots: Sequence[OfferedBot | None],
        host: tuple[int, str],
        invitations: dict[int, str],
    ) -> ServedTable:
        """`host` is a seat and its key."""
        if (count := self._saved + len(self._opening)) >= MAX_SAVED_GAMES:
            raise HTTPException(429, f"The server's folder holds its limit of {MAX_SAVED_GAMES:,} games.")
        game = Game(None if self._seed is None else self._seed + count, **options.as_dict())
        seating = MatchSeats.of([bot.spec if bot else None for bot in bots])
        seating = seating.with_seat(host[0], link_hashes=tokens.hashed(host[1]))
        for seat, token in invitations.items():
            seating = seating.with_seat(seat, invitation_hashes=tokens.hashed(token))

        def deal() -> _Opened:
            with kept_private("The table could not be set up"):
                players = {seat: bot.player(game, seat) for seat, bot in enumerate(bots) if bot}
                match = Match(game, names, seating, players, SaveFile(self._path(number), is_new=True))
            match.save()
            if match.unsaved:
                match.file.close()
                raise SaveError(f"The game cannot be saved ({match.unsaved}), so it was not started.")
            return match, []

        table = await self._admit(number, deal)
        self._saved += 1
        return table

    def _admit(self, number: str, make: Callable[[], _Opened]) -> asyncio.Task[ServedTable]:
        async def admit() -> ServedTable:
            try:
                match, notices = await asyncio.wrap_future(in_background(make))
                self._tables[number] = ServedTable(number, match, self.roster, notices)
                return self._tables[number]
            finally:
                del self._opening[number]

        if len(self._tables) + len(self._opening) >= self._max_tables:
            self._make_room()
        self._opening[number] = asyncio.create_task(admit())
        return self._opening[number]

    def _make_room(self) -> None:
        for number, table in sorted(self._tables.items(), key=lambda item: item[1].last_used):
            is_idle = table.actor is None or time.monotonic() - table.last_used > IDLE_SECONDS
            if is_idle and not table.is_busy:
                self._tables.pop(number).match.file.close()
                return
        raise HTTPException(429, f"The server is at its limit of {self._max_tables} tables in play. Try again later.")

    def _path(self, number: str) -> Path:
        return self._folder / f"game-{number}.json"

    def _saved_bot(self, seating: MatchSeats, seat: int) -> OfferedBot | None:
        return self.roster.saved_as(seating.bots[seat], seating.default_model)

    def _reopen(self, number: str) -> _Opened:
        with kept_private("This game cannot be opened"), contextlib.ExitStack() as on_failure:
            file = on_failure.enter_context(contextlib.closing(SaveFile(self._path(number), is_new=False)))
            saved, stand_in, players, notices = SavedGame.load(file.path), self.roster.stand_in, {}, []
            for seat, text in enumerate(saved.seating.bots):
                if text is not None:
                    bot = self._saved_bot(saved.seating, seat)
                    players[seat] = (bot or stand_in).player(saved.game, seat)
                    if bot is None:
                        name = saved.names[seat]
                        notices.append(f"This server lacks the bot {name}, so a {stand_in.level} bot plays that seat.")
            on_failure.pop_all()
        return Match(saved.game, saved.names, saved.seating, players, file, saved.notes), notices


def _note_rematch(match: Match, number: str) -> None:
    with match.saving():
        match.seating = match.seating.model_copy(update={"rematch": number})
