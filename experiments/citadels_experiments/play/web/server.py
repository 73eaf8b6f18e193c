"""Listening: the socket, the names that the server answers to, and a quick stop."""

import ipaddress
import os
import socket
from collections.abc import Sequence

import psutil
import uvicorn

from citadels_experiments.errors import UserError
from citadels_experiments.play.web.app import make_app
from citadels_experiments.play.web.lobby import Lobby

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 900  # below the usual limit of 1,024 open files, with room for the tables' locks


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else error
        raise UserError(f"cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(listener: socket.socket) -> list[str]:
    """Where the socket can be reached, as a URL spells it."""
    bound = listener.getsockname()[0]
    found = [bound]
    if ipaddress.ip_address(bound).is_unspecified:
        cards = psutil.net_if_addrs().values()
        found = [a.address for card in cards for a in card if a.family == listener.family and "%" not in a.address]
    return [f"[{address}]" if ":" in address else address for address in found]


class Server(uvicorn.Server):
    """`names` are what a request's Host may be, besides the socket's addresses and localhost."""

    def __init__(self, lobby: Lobby, listener: socket.socket, names: Sequence[str] = ()) -> None:
        config = uvicorn.Config(
            make_app(lobby, ["localhost", *addresses(listener), *names]),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # it would list the seats' links
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._lobby, self._listener = lobby, listener

    def run_until_stopped(self) -> None:
        try:
            self.run([self._listener])
        finally:
            self._lobby.close()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lobby.wake()
        await super().shutdown(sockets)
