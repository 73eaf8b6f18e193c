"""The routes. A refusal is a status of 400 or more, with a sentence as plain text."""

import asyncio
from collections.abc import Sequence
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
from citadels_experiments.play.web import forms
from citadels_experiments.play.web.advice import Adviser
from citadels_experiments.play.web.guard import NO_FRAMING, guards
from citadels_experiments.play.web.lobby import Lobby

MAX_REQUEST_BYTES = 16_384
_REQUEST_SECONDS = 10
_STATIC = Path(__file__).parent / "static"

AnyForm = TypeVar("AnyForm", bound=forms.Form)


def make_app(lobby: Lobby, hosts: Sequence[str]) -> Starlette:
    adviser, offered = Adviser(lobby.roster), forms.offer(lobby.roster)

    async def lobby_page(request: Request) -> Response:
        return FileResponse(_STATIC / "lobby.html")

    async def seat_page(request: Request) -> Response:
        return FileResponse(_STATIC / "seat.html")

    async def replay_page(request: Request) -> Response:
        page = await adviser.replay_page(*await lobby.find(request.path_params["token"]))
        return HTMLResponse(page, headers={"Content-Security-Policy": NO_FRAMING})  # it carries the rest of its policy

    async def offer(request: Request) -> Response:
        return JSONResponse(offered)

    async def create(request: Request) -> Response:
        return JSONResponse(await lobby.create(await _read(request, forms.NewTable)), 201)

    async def guide(request: Request) -> Response:
        table, seat = await lobby.find(request.path_params["token"])
        return JSONResponse(table.guide(seat))

    async def state(request: Request) -> Response:
        table, seat = await lobby.find(request.path_params["token"])
        await table.changed_since(request.query_params.get("after"))
        lines = request.query_params.get("log", "")[:9]
        return JSONResponse(table.state(seat, int(lines) if lines.isdecimal() else 0))

    async def move(request: Request) -> Response:
        form = await _read(request, forms.MoveForm)
        table, seat = await lobby.find(request.path_params["token"])
        await table.move(seat, form.ticket, form.action)
        return JSONResponse(table.state(seat, form.log))

    async def back(request: Request) -> Response:
        form = await _read(request, forms.DecisionForm)
        table, seat = await lobby.find(request.path_params["token"])
        await table.go_back(seat, form.ticket)
        return JSONResponse(table.state(seat, form.log))

    async def hint(request: Request) -> Response:
        form = await _read(request, forms.DecisionForm)
        return JSONResponse(await adviser.hint(*await lobby.find(request.path_params["token"]), form.ticket))

    async def review(request: Request) -> Response:
        await _read(request, forms.Form)
        return JSONResponse(await adviser.review(*await lobby.find(request.path_params["token"])))

    routes = [
        Route("/", lobby_page),
        Route("/seat/{token}", seat_page),
        Route("/seat/{token}/replay", replay_page),
        Route("/api/offer", offer),
        Route("/api/tables", create, methods=["POST"]),
        Route("/api/seat/{token}", state),
        Route("/api/seat/{token}/guide", guide),
        *(Route(f"/api/seat/{{token}}/{post.__name__}", post, methods=["POST"]) for post in (move, back, hint, review)),
        Mount("/static", StaticFiles(directory=_STATIC)),
        Mount("/drawing", StaticFiles(directory=drawing.FOLDER)),
    ]
    handlers = {UserError: _refuse}
    return Starlette(
        routes=routes, middleware=guards(hosts), exception_handlers=handlers, max_body_size=MAX_REQUEST_BYTES
    )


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
    return PlainTextResponse(printable(str(error)), 422)
