"""What keeps other sites out: checks of Host and Origin, and the headers of every reply."""

from collections.abc import Sequence

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NO_FRAMING = "frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": f"default-src 'self'; base-uri 'none'; form-action 'none'; {NO_FRAMING}",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # a page's address is its seat's key
    "X-Content-Type-Options": "nosniff",
}


def guards(hosts: Sequence[str]) -> list[Middleware]:
    """Checking Host stops a site that points its own name at this machine."""
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(_SameOrigin)]


class _SameOrigin:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        headers = Headers(scope=scope)
        own = (None, f"http://{headers['host']}", f"https://{headers['host']}")
        refusal = PlainTextResponse("Requests from other sites are refused.", 403)
        await (self.app if headers.get("origin") in own else refusal)(scope, receive, send_with_headers)
