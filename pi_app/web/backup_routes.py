"""The routes that give a backup, tell of the last one, and restore one."""

import errno
import os
import shutil
import tempfile
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from firmware import sticks
from firmware.errors import TimediskError
from pi_app.backup import last_backup, reading, restoring, stick
from pi_app.backup.contents import Backup
from pi_app.backup.last_backup import Place
from pi_app.backup.reading import BadBackupError
from pi_app.journal.snapshot import JournalSnapshot
from pi_app.language.text import _
from pi_app.messages.requests import RestoreBackup
from pi_app.web.downloads import zip_download
from pi_app.web.loop_bridge import RefusedError
from pi_app.web.page_state import Json
from pi_app.web.route_context import RouteContext
from pi_app.web.uploads import receive, stated_size


class BackupRoutes:
    """The backup routes. Those that are not async read files, each in a Starlette thread."""

    def __init__(self, context: RouteContext) -> None:
        self._context = context
        self._folder = context.folder
        self._restoring = threading.Lock()
        """This lock is held from the unpacking of a backup until the table restarts."""

    def routes(self) -> list[Route]:
        return [
            Route("/api/backup", self._download),
            Route("/api/backup/last", self._last),
            Route("/api/backup/sticks", self._on_sticks),
            Route("/api/restore", self._restore, methods=["POST"]),
        ]

    def _download(self, request: Request) -> Response:
        try:
            backup = Backup.of(self._folder)
        except OSError as error:
            raise TimediskError(_("no backup was made ({reason})", reason=error)) from error

        def pieces() -> Iterator[bytes]:
            yield from backup.zipped()
            if request.method == "GET":  # and only once all of it has been sent
                last_backup.note(self._folder, Place.DOWNLOAD, backup.made)

        # The file's name is the only place where a download can carry a warning.
        flaw = "-some-files-were-damaged" if backup.warnings else ""
        return zip_download(pieces(), f"{backup.made.date()}{flaw}")

    def _last(self, _request: Request) -> Response:
        return JSONResponse(last_backup.read(self._folder).model_dump(mode="json"))

    def _on_sticks(self, _request: Request) -> Response:
        listed = []
        for path in _zip_files_on_sticks():
            with suppress(BadBackupError, OSError):
                manifest = reading.read_manifest(path)
                made = manifest.made.isoformat()
                listed.append({"path": str(path), "made": made, "games": manifest.games})
        return JSONResponse(listed)

    async def _restore(self, request: Request) -> Response:
        if self._context.visitor:
            raise RefusedError(_("the demo's table cannot be restored"))
        asked = request.query_params
        name = Path(asked.get("stick", asked.get("name", ""))).name[:100] or _("that file")
        act = self._compare if "check" in asked else self._unpack
        try:
            async with self._given_file(request, name) as file:
                return JSONResponse(await run_in_threadpool(act, file, name))
        except OSError as error:
            raise RefusedError(_not_restored(error.strerror or "")) from error

    @asynccontextmanager
    async def _given_file(self, request: Request, name: str) -> AsyncIterator[IO[bytes]]:
        if "stick" in request.query_params:
            path = Path(request.query_params["stick"])
            if path not in await run_in_threadpool(_zip_files_on_sticks):
                raise RefusedError(_("{file} is gone. Put the USB stick back in.", file=name))
            with path.open("rb") as file:
                yield file
            return
        size = stated_size(request)
        if size > reading.MOST_MEGABYTES * 1_000_000:
            raise reading.too_large(name)
        if size > shutil.disk_usage(self._folder.path).free:
            raise RefusedError(_not_restored(os.strerror(errno.ENOSPC)))
        with tempfile.TemporaryFile(dir=self._folder.path) as file:
            await receive(request, file)
            yield file

    def _compare(self, file: IO[bytes], name: str) -> Json:
        with reading.read_zip(file, name) as backup:
            return self._summary(backup)

    def _unpack(self, file: IO[bytes], name: str) -> Json:
        with self._only_restore(), reading.read_zip(file, name) as backup:
            summary = self._summary(backup)
            restoring.unpack(self._folder, backup, name)
        self._context.bridge.post(RestoreBackup())
        return summary

    def _summary(self, backup: Backup) -> Json:
        try:
            set_aside = len(
                JournalSnapshot.take(self._folder.journal).games_missing_from(backup.journal)
            )
        except TimediskError:  # a journal that cannot be read is a good reason to restore
            set_aside = 0
        made = backup.made.isoformat()
        return {"made": made, "games": backup.journal.games, "set_aside": set_aside}

    @contextmanager
    def _only_restore(self) -> Iterator[None]:
        if not self._restoring.acquire(blocking=False):
            raise RefusedError(_("another backup is being restored"))
        try:
            yield
        except BaseException:
            self._restoring.release()
            raise


def _not_restored(reason: str) -> str:
    return _("Nothing was restored ({reason}). See that the table's card has room.", reason=reason)


def _zip_files_on_sticks() -> list[Path]:
    """Return the ZIP files on USB sticks, with each stick's latest first."""
    found: list[Path] = []
    for folder in stick.folders_on(sticks.mounted()):
        with suppress(OSError):
            found += sorted(folder.glob("[!.]*.zip"), reverse=True)
    return found
