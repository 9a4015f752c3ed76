"""The routes that list, show, give and delete the footage of doubtful calls."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from firmware.errors import TimediskError
from pi_app.language.text import _
from pi_app.storage import doubts
from pi_app.storage.zip_stream import opener, pieces, zipped
from pi_app.web.downloads import download, zip_download
from pi_app.web.page_state import Json

DECODING_S = 60.0


class FootageRoutes:
    """These routes read files, and Starlette gives each a thread."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._decoding = threading.Lock()  # a small Pi has the memory for one decoder

    def routes(self) -> list[Route]:
        return [
            Route("/api/footage", self._list),
            Route("/api/footage", self._delete_all, methods=["DELETE"]),
            Route("/api/footage.zip", self._download_all),
            Route("/api/footage/{number}.mp4", self._download),
            Route("/api/footage/{number}/frames", self._frames),
            Route("/api/footage/{number}", self._delete, methods=["DELETE"]),
        ]

    def _list(self, _request: Request) -> Response:
        clips = doubts.kept_clips(self._folder)
        cases = {board: doubts.cases_of(board) for board in {clip.parents[1] for clip in clips}}
        listed = []
        for clip in clips:
            with suppress(FileNotFoundError):  # the oldest make way for new ones
                listed.append(_described(clip, cases[clip.parents[1]].get(clip.name)))
        return JSONResponse(listed)

    def _download_all(self, _request: Request) -> Response:
        clips = doubts.kept_clips(self._folder)
        notes = sorted({note for clip in clips for note in clip.parents[1].glob("*.json")})
        files = {
            path.relative_to(self._folder).as_posix(): pieces(opener(path))
            for path in notes + clips
        }
        return zip_download(zipped(files, datetime.now().astimezone()), "footage")

    def _download(self, request: Request) -> Response:
        clip = self._clip(request)
        return FileResponse(clip, media_type="video/mp4", headers=download(f"call-{clip.name}"))

    def _frames(self, request: Request) -> Response:
        clip = str(self._clip(request))
        command = [sys.executable, "-P", "-m", "pi_app.camera.clip_frames", clip]
        path = {"PYTHONPATH": os.pathsep.join(sys.path)}
        try:
            with self._decoding:
                decoded = subprocess.run(
                    command,
                    capture_output=True,
                    check=True,
                    env=os.environ | path,
                    timeout=DECODING_S,
                )
        except (OSError, subprocess.SubprocessError) as error:
            raise TimediskError(_("this clip cannot be shown: try its download")) from error
        return Response(decoded.stdout, media_type="application/json")

    def _delete(self, request: Request) -> Response:
        with _deleting():
            doubts.delete_clip(self._clip(request))
        return Response(status_code=204)

    def _delete_all(self, _request: Request) -> Response:
        with _deleting():
            shutil.rmtree(self._folder)
        return Response(status_code=204)

    def _clip(self, request: Request) -> Path:
        for clip in doubts.kept_clips(self._folder):
            if str(int(clip.stem)) == request.path_params["number"]:
                return clip
        raise HTTPException(404, "there is no such clip: /api/footage lists them")


def _described(clip: Path, case: object) -> Json:
    status, filed = clip.stat(), case if isinstance(case, dict) else {}
    return {
        "number": int(clip.stem),
        "kept": datetime.fromtimestamp(status.st_mtime).astimezone().isoformat(timespec="seconds"),
        "bytes": status.st_size,
        "candidates": filed.get("candidates", []),
        "settled": "call" in filed,
        "call": filed.get("call"),
    }


@contextmanager
def _deleting() -> Iterator[None]:
    try:
        with suppress(FileNotFoundError):
            yield
    except OSError as error:
        why = _("the footage could not all be deleted ({reason})", reason=error.strerror)
        raise TimediskError(why) from error
