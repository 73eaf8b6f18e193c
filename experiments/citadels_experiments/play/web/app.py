"""The routes. A refusal is a status of 400 or more, with a sentence as plain text."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from citadels_experiments._support.text import printable
from citadels_experiments.errors import UserError
from citadels_experiments.play.display import drawing
from citadels_experiments.play.display.words import MAX_NAME
from citadels_experiments.play.match import SaveError
from citadels_experiments.play.web import forms, friends, tokens
from citadels_experiments.play.web.advice import Adviser
from citadels_experiments.play.web.guard import NO_FRAMING, guards
from citadels_experiments.play.web.lobby import Lobby
from citadels_experiments.play.web.offer import offer

MAX_REQUEST_BYTES = 16_384
_REQUEST_SECONDS = 10
_STATIC = Path(__file__).parent / "static"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}

AnyForm = TypeVar("AnyForm", bound=forms.Form)


def make_app(lobby: Lobby, hosts: Sequence[str]) -> Starlette:
    for extension, kind in _TYPES.items():  # Windows' registry may give others, and a browser then refuses the files.
        mimetypes.add_type(kind, extension)
    site, seat = _Site(lobby), "/api/seat/{token}"
    posts = (site.move, site.back, site.hint, site.review, site.rematch, site.invite, site.seat_bot, site.take_over)
    routes = [
        Route("/", _file("lobby.html")),
        Route("/join/{token}", _file("join.html")),
        Route("/seat/{token}", _file("seat.html")),
        Route("/seat/{token}/replay", site.replay_page),
        Route("/api/offer", site.offer),
        Route("/api/tables", site.create, methods=["POST"]),
        Route("/api/join/{token}", site.invitation),
        Route("/api/join/{token}", site.join, methods=["POST"]),
        Route(seat, site.state),
        Route(f"{seat}/guide", site.guide),
        *(Route(f"{seat}/{post.__name__}", post, methods=["POST"]) for post in posts),
        Mount("/static", StaticFiles(directory=_STATIC)),
        Mount("/drawing", StaticFiles(directory=drawing.FOLDER)),
    ]
    handlers = {UserError: _refuse}
    return Starlette(
        routes=routes, middleware=guards(hosts), exception_handlers=handlers, max_body_size=MAX_REQUEST_BYTES
    )


class _Site:
    """A method for each route."""

    def __init__(self, lobby: Lobby) -> None:
        self._lobby, self._adviser, self._offer = lobby, Adviser(lobby.roster), offer(lobby.roster)

    async def offer(self, request: Request) -> Response:
        return JSONResponse(self._offer)

    async def create(self, request: Request) -> Response:
        return JSONResponse(await self._lobby.create(await _read(request, forms.NewTable)), 201)

    async def invitation(self, request: Request) -> Response:
        """Looking does not use an invitation up: a chat program may open a link before its reader does."""
        table = await self._lobby.table_of(_token(request))
        seat = friends.invited_seat(table, _token(request))
        return JSONResponse({"seat": seat, "players": friends.roll_call(table), "max_name": MAX_NAME})

    async def join(self, request: Request) -> Response:
        form, token = await _read(request, forms.JoinForm), _token(request)
        table = await self._lobby.table_of(token)
        key = tokens.new_token(table.number)
        await friends.join(table, token, form.name, key)
        return JSONResponse({"link": f"/seat/{key}"})

    async def guide(self, request: Request) -> Response:
        table, seat = await self._lobby.find(_token(request))
        return JSONResponse(table.guide(seat))

    async def state(self, request: Request) -> Response:
        table, _ = await self._lobby.find(_token(request))
        await table.changed_since(request.query_params.get("after"))
        lines = request.query_params.get("log", "")[:9]
        return await self._state(request, int(lines) if lines.isdecimal() else 0)

    async def move(self, request: Request) -> Response:
        form = await _read(request, forms.MoveForm)
        table, seat = await self._lobby.find(_token(request))
        await table.move(seat, form.ticket, form.action)
        return await self._state(request, form.log)

    async def back(self, request: Request) -> Response:
        form = await _read(request, forms.DecisionForm)
        table, seat = await self._lobby.find(_token(request))
        await table.go_back(seat, form.ticket)
        return await self._state(request, form.log)

    async def invite(self, request: Request) -> Response:
        form = await _read(request, forms.FriendForm)
        return JSONResponse(await friends.invite(*await self._lobby.find(_token(request)), form.seat))

    async def seat_bot(self, request: Request) -> Response:
        form = await _read(request, forms.FriendForm)
        await friends.seat_bot(*await self._lobby.find(_token(request)), form.seat)
        return JSONResponse({})

    async def take_over(self, request: Request) -> Response:
        await _read(request, forms.Form)
        await friends.take_over(*await self._lobby.find(_token(request)))
        return JSONResponse({})

    async def rematch(self, request: Request) -> Response:
        await _read(request, forms.Form)
        return JSONResponse({"link": f"/seat/{await self._lobby.rematch(_token(request))}"})

    async def hint(self, request: Request) -> Response:
        form = await _read(request, forms.DecisionForm)
        return JSONResponse(await self._adviser.hint(*await self._lobby.find(_token(request)), form.ticket))

    async def review(self, request: Request) -> Response:
        await _read(request, forms.Form)
        return JSONResponse(await self._adviser.review(*await self._lobby.find(_token(request))))

    async def replay_page(self, request: Request) -> Response:
        page = await self._adviser.replay_page(*await self._lobby.find(_token(request)))
        return HTMLResponse(page, headers={"Content-Security-Policy": NO_FRAMING})  # it carries the rest of its policy

    async def _state(self, request: Request, log_start: int) -> Response:
        """The key is checked again, since its seat may have changed hands while the request waited."""
        table, seat = await self._lobby.find(_token(request))
        return JSONResponse(
            table.state(seat, log_start, "beats" in request.query_params) | {"players": friends.roll_call(table)}
        )


def _file(name: str) -> Callable[[Request], Awaitable[Response]]:
    async def page(request: Request) -> Response:
        return FileResponse(_STATIC / name)

    return page


def _token(request: Request) -> str:
    return str(request.path_params["token"])


async def _read(request: Request, form: type[AnyForm]) -> AnyForm:
    """Another site's form cannot send JSON, and its script cannot without asking first."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise HTTPException(415, "Send JSON, with the content type application/json.")
    try:
        return form.model_validate_json(await asyncio.wait_for(request.body(), _REQUEST_SECONDS))
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The request did not arrive whole.") from None
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))) from None


async def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(printable(str(error)), 507 if isinstance(error, SaveError) else 422)
