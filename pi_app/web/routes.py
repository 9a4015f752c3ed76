"""The routes. docs/api.md lists them."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import segno
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from firmware.errors import TimediskError
from pi_app.backup.reading import BadBackupError
from pi_app.journal.events import SavedGame
from pi_app.messages.camera_orders import SnapshotKind
from pi_app.messages.requests import RenamePlayer, UndoMerge
from pi_app.runtime.history import History
from pi_app.storage.sound_files import BadSoundError
from pi_app.web import archive, bodies, pairing, spreadsheet
from pi_app.web.backup_routes import BackupRoutes
from pi_app.web.downloads import download
from pi_app.web.duplicate_taps import DuplicateTapError, DuplicateTaps, PhoneEntry
from pi_app.web.footage_routes import FootageRoutes
from pi_app.web.guard import COOKIE, PAIR_PATH, Guard, is_paired, refusal, token_of
from pi_app.web.house_routes import HouseRoutes
from pi_app.web.index import STATIC, index
from pi_app.web.loop_bridge import RefusedError
from pi_app.web.receipts import NoAnswerError, Receipts
from pi_app.web.route_context import RouteContext
from pi_app.web.sound_routes import SoundRoutes

COOKIE_S = 400 * 24 * 3600
"""The longest that browsers keep one. Each visit renews it."""
ALL_GAMES = "999999999"

_STATUS: dict[type[Exception], int] = {
    pairing.WrongCodeError: 403,
    pairing.NoSuchPhoneError: 404,
    RefusedError: 409,
    BadBackupError: 409,
    BadSoundError: 409,
    NoAnswerError: 504,
}
_SPREADSHEETS = {"games": spreadsheet.games, "players": spreadsheet.players}


def application(context: RouteContext) -> Starlette:
    table, phones = _Table(context), _Phones(context)
    explain = partial(_explain, context)
    return Starlette(
        routes=[
            Route("/", lambda _request: HTMLResponse(index(context.wording.language))),
            Mount("/static", StaticFiles(directory=STATIC)),
            Route(PAIR_PATH, phones.pair, methods=["POST"]),
            Route("/api/invitation", phones.invite, methods=["POST"]),
            Route("/api/invitation", phones.code_in_force),
            Route("/api/phones", phones.list),
            Route("/api/phones/{id}", phones.revoke, methods=["DELETE"]),
            Route("/api/phones/{id}", phones.rename, methods=["PATCH"]),
            Route("/api/events", table.events),
            Route("/api/act", table.act, methods=["POST"]),
            Route("/api/camera/{shot}", table.camera),
            Route("/api/kit/{part}", table.kit),
            Route("/api/history", table.history),
            Route("/api/history/{sheet}.csv", table.spreadsheet),
            Route("/api/history/{game}/commentary", table.commentary),
            Route("/api/history/{game}/scoresheet", table.scoresheet),
            Route("/api/rules/{name}", table.rules),
            *SoundRoutes(context).routes(),
            *BackupRoutes(context).routes(),
            *FootageRoutes(context.folder.doubts).routes(),
            *HouseRoutes(context).routes(),
        ],
        middleware=[Middleware(Guard, context=context)],
        exception_handlers={HTTPException: explain, TimediskError: explain},
    )


async def _explain(context: RouteContext, _request: Request, error: Exception) -> Response:
    """Return an error's response. Errors for players are translated, and others stay English."""
    render = context.wording.render
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, dict(error.headers or {}))
    if isinstance(error, pairing.TooManyGuessesError):
        return refusal(429, render(str(error)), {"retry-after": str(error.seconds)})
    if isinstance(error, DuplicateTapError):
        return JSONResponse({"error": str(error), "question": render(error.question)}, 409)
    return refusal(_STATUS.get(type(error), 500), render(str(error)))


class _Table:
    """The table's routes. Those that are not async read files, each in a Starlette thread."""

    def __init__(self, context: RouteContext) -> None:
        self._context = context
        self._duplicate_taps, self._receipts = DuplicateTaps(), Receipts()

    async def events(self, request: Request) -> Response:
        events = self._context.bridge.events(
            lambda: is_paired(self._context, request), answers="display" not in request.query_params
        )
        stream = StreamingResponse(events, media_type="text/event-stream")
        return _with_cookie(stream, token_of(request)) if self._context.pairings else stream

    async def act(self, request: Request) -> Response:
        act, bridge = await bodies.read(request, bodies.ACT), self._context.bridge
        if isinstance(act, bodies.AtAnyTime):
            bridge.post(act.request())
        elif isinstance(act, bodies.VisitorRequest):
            with _as_refusal():
                self._request_change(act.wish)
        else:
            with _as_refusal():
                asks = act.request()
            if isinstance(asks, RenamePlayer | UndoMerge):  # the loop must not wait for old games
                await run_in_threadpool(History.read, self._context.folder.journal)
            phone = token_of(request)

            async def enter() -> None:
                entry = PhoneEntry(phone, asks, bridge.current_view(act.view))
                with self._duplicate_taps.checking(time.monotonic(), entry, again=act.again):
                    await bridge.tap(entry.seen, asks)

            await self._receipts.once(phone, act.id, enter)
        return Response(status_code=204)

    async def camera(self, request: Request) -> Response:
        kind = request.path_params["shot"]
        if kind not in tuple(SnapshotKind):
            return _jpeg(b"")
        return _jpeg(await self._context.bridge.picture(SnapshotKind(kind)))

    def kit(self, request: Request) -> Response:
        return _jpeg(archive.kit_picture(self._context.store, request.path_params["part"]))

    def history(self, request: Request) -> Response:
        count = request.query_params.get("latest", ALL_GAMES)
        if not archive.NUMBER.fullmatch(count):
            raise HTTPException(400, "latest is no number of games: give one, such as 50")
        journal, wording = self._context.folder.journal, self._context.wording
        return JSONResponse(archive.history(journal, int(count), wording))

    def spreadsheet(self, request: Request) -> Response:
        if (name := request.path_params["sheet"]) not in _SPREADSHEETS:
            raise HTTPException(404, "there is no such sheet: ask for games.csv or players.csv")
        content = _SPREADSHEETS[name](History.read(self._context.folder.journal))
        return Response(content, media_type="text/csv", headers=download(f"{name}.csv"))

    def commentary(self, request: Request) -> Response:
        journal, wording = self._context.folder.journal, self._context.wording
        return JSONResponse(archive.commentary(journal, self._saved(request), wording))

    def scoresheet(self, request: Request) -> Response:
        game = self._saved(request)
        headers = download(f"{game.number}.txt")
        return Response(game.scoresheet, media_type="text/plain", headers=headers)

    def rules(self, request: Request) -> Response:
        html = archive.rules(request.path_params["name"], self._context.wording.language)
        if html is None:
            raise HTTPException(404, "no game has such a page of rules")
        return HTMLResponse(html)

    def _request_change(self, name: str) -> None:
        if self._context.visitor is None:
            raise TimediskError("this is a real table: use your hands")
        self._context.visitor.request_change(name)
        self._context.bridge.wake()

    def _saved(self, request: Request) -> SavedGame:
        game = archive.saved_game(self._context.folder.journal, request.path_params["game"])
        if game is None:
            raise HTTPException(404, "there is no such game: the history lists them")
        return game


class _Phones:
    def __init__(self, context: RouteContext) -> None:
        self._context = context

    @property
    def _pairings(self) -> pairing.Pairings:
        if self._context.pairings is None:
            raise HTTPException(404, "the demo has no pairing: it is open to this computer alone")
        return self._context.pairings

    async def pair(self, request: Request) -> Response:
        asked = await bodies.read(request, bodies.PAIRING)
        # In the server's one thread, so that guesses sent together are still counted one by one.
        token = self._pairings.pair(asked.code, asked.name)
        self._context.bridge.wake()
        return _with_cookie(Response(status_code=204), token)

    async def invite(self, _request: Request) -> Response:
        code, address = self._pairings.invite(), self._context.address
        qr = await run_in_threadpool(segno.make_qr, address.link(code))
        picture = qr.svg_data_uri(light="white", omitsize=True)
        return JSONResponse({"address": address.url, "code": code, "qr": picture})

    def code_in_force(self, _request: Request) -> Response:
        return JSONResponse({"code": self._pairings.code()})

    def list(self, request: Request) -> Response:
        own = pairing.id_of(token_of(request))
        return JSONResponse(
            [
                {"id": phone.id, "name": phone.name, "paired": phone.paired, "you": phone.id == own}
                for phone in self._pairings.phones()
            ]
        )

    async def rename(self, request: Request) -> Response:
        asked = await bodies.read(request, bodies.PHONE_NAME)
        self._pairings.rename(request.path_params["id"], asked.name)
        self._context.bridge.wake()
        return Response(status_code=204)

    async def revoke(self, request: Request) -> Response:
        self._pairings.revoke(request.path_params["id"])
        self._context.bridge.wake()
        return Response(status_code=204)


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except TimediskError as error:
        raise RefusedError(error) from error


def _with_cookie(response: Response, token: str) -> Response:
    name = f"{COOKIE}-{pairing.id_of(token)}"
    response.set_cookie(name, token, max_age=COOKIE_S, httponly=True, samesite="strict")
    return response


def _jpeg(content: bytes) -> Response:
    if not content:
        raise HTTPException(404, "there is no such picture")
    return Response(content, media_type="image/jpeg")
