"""The routes that list, add, play and remove the family's own sounds."""

import io
import threading
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from firmware.sound import recording
from firmware.sound.wav import to_wav
from firmware.storage import save_atomically
from pi_app.announce import own_sounds, sound_names
from pi_app.language.text import _
from pi_app.messages.cues import OccasionKind
from pi_app.storage.sound_files import (
    MOST_MEGABYTES,
    BadSoundError,
    check_limits,
    shown_name,
    sound_files,
)
from pi_app.web.loop_bridge import RefusedError
from pi_app.web.page_state import Json
from pi_app.web.route_context import RouteContext
from pi_app.web.uploads import receive, stated_size


class SoundRoutes:
    """The sound routes. Those that are not async read files, each in a Starlette thread."""

    def __init__(self, context: RouteContext) -> None:
        self._context = context
        self._folder = context.folder
        self._saving = threading.Lock()

    def routes(self) -> list[Route]:
        return [
            Route("/api/sounds", self._list),
            Route("/api/sounds", self._add, methods=["POST"]),
            Route("/api/sounds/{name}", self._play),
            Route("/api/sounds/{name}", self._remove, methods=["DELETE"]),
        ]

    def _list(self, _request: Request) -> Response:
        render = self._context.wording.render
        return JSONResponse(
            {
                "occasions": {kind: render(title) for kind, title in sound_names.TITLES.items()},
                "most_seconds": recording.MOST_S,
                "most_megabytes": MOST_MEGABYTES,
                "sounds": [self._entry(path, place) for place, path in enumerate(self._files())],
            }
        )

    def _entry(self, path: Path, place: int) -> Json:
        try:
            own = own_sounds.load(self._folder, path, place)
        except BadSoundError as error:
            return {"name": shown_name(path), "fault": self._context.wording.render(str(error))}
        return {"name": shown_name(path), "occasion": own.name.kind, "player": own.name.player}

    async def _add(self, request: Request) -> Response:
        asked = request.query_params
        if asked.get("occasion") not in tuple(OccasionKind):
            raise HTTPException(400, f"give an occasion: one of {', '.join(OccasionKind)}")
        kind, player, file = OccasionKind(asked["occasion"]), asked.get("player", ""), io.BytesIO()
        try:
            check_limits(stated_size(request), len(await run_in_threadpool(self._files)))
            await receive(request, file)
            path = await run_in_threadpool(self._save, kind, player, file.getvalue())
        except OSError as error:
            raise _unusable(error) from error
        return JSONResponse({"name": path.name}, 201)

    def _save(self, kind: OccasionKind, player: str, content: bytes) -> Path:
        """Save only the trimmed sound, since a phone's file may hold pictures and a location."""
        with self._saving:
            check_limits(len(content), len(self._files()))
            path = sound_names.free_path(self._folder.sounds, kind, player)
            save_atomically(path, to_wav(own_sounds.sound_from(content)))
        return path

    def _play(self, request: Request) -> Response:
        path, place = self._named(request)
        own = own_sounds.load(self._folder, path, place)
        # Safari plays only what it can fetch in ranges, which takes a file.
        if (cached := own_sounds.cache_of(self._folder, path, place)).is_file():
            return FileResponse(cached, media_type="audio/wav")
        return Response(to_wav(own.sound), media_type="audio/wav")

    def _remove(self, request: Request) -> Response:
        try:
            self._named(request)[0].unlink()
        except OSError as error:
            raise _unusable(error) from error
        return Response(status_code=204)

    def _named(self, request: Request) -> tuple[Path, int]:
        for place, path in enumerate(self._files()):
            if shown_name(path) == request.path_params["name"]:
                return path, place
        raise RefusedError(_("That sound is gone."))

    def _files(self) -> list[Path]:
        try:
            return sound_files(self._folder.sounds)
        except OSError as error:
            raise _unusable(error) from error


def _unusable(error: OSError) -> RefusedError:
    return RefusedError(
        _(
            "The folder “sounds” cannot be used ({reason}). Check the table's card.",
            reason=error.strerror,
        )
    )
