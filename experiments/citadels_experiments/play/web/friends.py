"""The people at a table: who is there, invitations, and a bot for whoever is not."""

import asyncio
import time
from typing import Any

from starlette.exceptions import HTTPException

from citadels_experiments._support.background import in_background
from citadels_experiments.play.display.words import seat_names
from citadels_experiments.play.match import Match, Player
from citadels_experiments.play.web import tokens
from citadels_experiments.play.web.tables import ServedTable

PATIENCE_SECONDS = 60


def roll_call(table: ServedTable) -> list[dict[str, Any]]:
    """Who is in each seat, and what the others may do about it. It is the same for every viewer."""
    return [
        _person(table, seat) if seat in table.pages else {"name": name, "level": table.roster.level_of(bot)}
        for seat, (name, bot) in enumerate(zip(table.names, table.seating.bots, strict=True))
    ]


def invitation_link(seat: int, name: str, token: str) -> dict[str, Any]:
    """`invitation` recurs in `roll_call` for as long as the link works."""
    return {"seat": seat, "name": name, "link": f"/join/{token}", "invitation": _mark(tokens.hashed(token))}


async def invite(table: ServedTable, host: int, seat: int) -> dict[str, Any]:
    """A new invitation, which ends any earlier one. The seat's key works until it is taken."""
    token = tokens.new_token(table.number)
    async with table.changing():
        _check_may(table, host, seat, "may_invite")
        await asyncio.to_thread(_reseat, table.match, seat, invitation_hashes=tokens.hashed(token))
        if table.seating.link_hashes[seat]:
            table.notices.append(f"{table.names[host]} has made a new invitation for {table.names[seat]}.")
    return invitation_link(seat, table.names[seat], token)


def invited_seat(table: ServedTable, token: str) -> int:
    if tokens.hashed(token) not in table.seating.invitation_hashes:
        raise HTTPException(410, "This invitation has been used or replaced. Ask somebody at the table for a new one.")
    seat = table.seating.invitation_hashes.index(tokens.hashed(token))
    if _status(table, seat) == "here":
        raise HTTPException(409, f"{table.names[seat]} is back at the table, so this invitation is not needed.")
    return seat


async def join(table: ServedTable, token: str, name: str, key: str) -> None:
    """Use the invitation up, and make `key` the seat's only one. Only a seat's first holder may choose its name."""
    async with table.changing():
        seat = invited_seat(table, token)
        was_taken = table.seating.link_hashes[seat] is not None
        await _hand_over(table, seat, key, "" if was_taken else name.strip())
        if was_taken:
            table.notices.append(f"The seat of {table.names[seat]} was taken through a new invitation.")


async def claim(table: ServedTable, seat: int, key: str) -> None:
    """Take one's place in a rematch."""
    async with table.changing():
        if table.seating.link_hashes[seat] is None:
            await _hand_over(table, seat, key)
        elif table.seating.link_hashes[seat] != tokens.hashed(key):
            raise HTTPException(409, "Your seat in the rematch was taken through an invitation.")


async def seat_bot(table: ServedTable, host: int, seat: int) -> None:
    """The bot only stands in: the seat's key and invitation still work."""
    async with table.changing():
        _check_may(table, host, seat, "may_seat_bot")
        match, bot = table.match, table.roster.stand_in
        player = await asyncio.wrap_future(in_background(bot.player, match.game, seat))
        await asyncio.to_thread(_reseat, match, seat, player=player, bots=str(bot.spec))
        table.notices.append(f"{table.names[host]} has asked a bot to play for {table.names[seat]}.")


async def take_over(table: ServedTable, seat: int) -> None:
    """Play one's own seat again."""
    async with table.changing():
        await asyncio.to_thread(_reseat, table.match, seat, bots=None)
        table.last_move = time.monotonic()


async def _hand_over(table: ServedTable, seat: int, key: str, name: str = "") -> None:
    entries = {"bots": None, "link_hashes": tokens.hashed(key), "invitation_hashes": None}
    await asyncio.to_thread(_reseat, table.match, seat, name, None, **entries)
    table.last_seen[seat] = table.last_move = time.monotonic()


def _reseat(match: Match, seat: int, name: str = "", player: Player | None = None, **entries: Any) -> None:
    with match.saving():
        match.seating = match.seating.with_seat(seat, **entries)
        match.names = seat_names([name if name and other == seat else old for other, old in enumerate(match.names)])
        if player:
            match.players[seat] = player
        elif match.seating.bots[seat] is None:
            match.players.pop(seat, None)


def _status(table: ServedTable, seat: int) -> str:
    if table.seating.link_hashes[seat] is None:
        return "invited"
    return "away" if time.monotonic() - table.last_seen[seat] > PATIENCE_SECONDS else "here"


def _person(table: ServedTable, seat: int) -> dict[str, Any]:
    """An invitation shows its taker the seat's hand, so there is none for somebody who is only slow."""
    status, has_bot, goes_on = _status(table, seat), table.seating.bots[seat] is not None, table.actor is not None
    is_slow = table.actor == seat and time.monotonic() - table.last_move > PATIENCE_SECONDS
    return {
        "name": table.names[seat],
        "status": status,
        "stand_in": has_bot,
        "invitation": _mark(table.seating.invitation_hashes[seat]),
        "may_invite": goes_on and status != "here",
        "may_seat_bot": goes_on and not has_bot and (status != "here" or is_slow),
    }


def _check_may(table: ServedTable, host: int, seat: int, deed: str) -> None:
    if table.seating.bots[host] is not None:
        raise HTTPException(409, "Take your own seat back first.")
    if seat == host or seat not in table.pages or not _person(table, seat)[deed]:
        raise HTTPException(409, "That can be done only for a friend who has not come, or has been away for a minute.")


def _mark(invitation_hash: str | None) -> str | None:
    return invitation_hash and invitation_hash[:8]
