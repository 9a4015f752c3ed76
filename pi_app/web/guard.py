"""Checks each request's host, origin and pairing, and adds security headers to each answer."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pi_app.language.text import _
from pi_app.web.address import is_nearby
from pi_app.web.pairing import Pairings
from pi_app.web.route_context import RouteContext

COOKIE = "timedisk"
"""How a cookie's name begins. A browser sends all of a computer's cookies to each of its ports."""
MOST_COOKIES = 20
PAIR_PATH = "/api/pair"
HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


def refusal(status: int, why: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": why}, status, headers)


def token_of(connection: HTTPConnection) -> str:
    """Return the token with which the guard let a request in. It is empty in the demo."""
    return str(connection.scope.get("token", ""))


def is_paired(context: RouteContext, connection: HTTPConnection) -> bool:
    return context.pairings is None or context.pairings.knows(token_of(connection))


def _own_token(pairings: Pairings, connection: HTTPConnection) -> str:
    """Find this table's token among those of the other tables on this computer."""
    tokens = [token for name, token in connection.cookies.items() if name.startswith(COOKIE)]
    return next(filter(pairings.knows, tokens[-MOST_COOKIES:]), "")  # the newest come last


class Guard:
    """Serves the page itself to anybody, but everything under /api/ only to paired phones."""

    def __init__(self, app: ASGIApp, context: RouteContext) -> None:
        self._app = app
        self._context = context

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_private = scope["path"].startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                private = {"cache-control": "no-store"} if is_private else {}
                MutableHeaders(scope=message).update(HEADERS | private)
            await send(message)

        answer = self._refuse(scope, is_private=is_private) or self._app
        await answer(scope, receive, send_with_headers)

    def _refuse(self, scope: Scope, *, is_private: bool) -> Response | None:
        if not (scope["client"] and is_nearby(scope["client"][0])):
            return refusal(403, "this table answers only its own network: join its Wi-Fi")
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._context.address.accepts_host(host):
            return self._refusal(
                400, _("this table is not called that: use its address in numbers")
            )
        own = f"http://{host}".lower()
        if headers.get("origin", own).lower() != own:
            return refusal(403, "another site asked for this: open the table's own page")
        needs_pairing = is_private and scope["path"] != PAIR_PATH
        if needs_pairing and (pairings := self._context.pairings):
            scope["token"] = _own_token(pairings, HTTPConnection(scope))
            if not scope["token"]:
                return self._refusal(401, _("this phone is not paired: enter the table's code"))
        return None

    def _refusal(self, status: int, why: str) -> Response:
        return refusal(status, self._context.wording.render(why))
