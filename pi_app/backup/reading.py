"""Reads a backup from its ZIP file, an unpacked folder, or a ZIP file that somebody remade."""

import errno
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from firmware.errors import NewerFormatError, TimediskError
from pi_app.backup.contents import (
    FOLDERS,
    MANIFEST,
    VERSION,
    Backup,
    Manifest,
    Stamp,
    may_be_in_backup,
)
from pi_app.journal import snapshot
from pi_app.journal.snapshot import JournalSnapshot
from pi_app.language.text import _
from pi_app.storage.zip_stream import Opener, opener, pieces

MOST_MEGABYTES = 1000
"""The limit on the unpacked size. Ten thousand games need under a tenth of this."""
MOST_MANIFEST_BYTES = 100_000
_JOURNALS = (snapshot.NAME, "journal.sqlite")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


class BadBackupError(TimediskError):
    """The file is damaged, foreign or from a newer release."""


class _Member(NamedTuple):
    size: int
    open: Opener


@contextmanager
def read_backup(path: Path) -> Iterator[Backup]:
    """Open the backup in a ZIP file or a folder. Raises `BadBackupError` and `OSError`."""
    if path.is_dir():
        yield _read_and_check(_in_folder(path), str(path))
    else:
        with path.open("rb") as file, read_zip(file, str(path)) as backup:
            yield backup


@contextmanager
def read_zip(file: IO[bytes], name: str) -> Iterator[Backup]:
    """Open the backup in an open ZIP file. Error messages call the file `name`."""
    with ExitStack() as stack:
        with _refusing_damage(name):
            backup = _read_and_check(_in_zip(stack.enter_context(zipfile.ZipFile(file))), name)
        yield backup


def read_manifest(path: Path) -> Manifest:
    """Return a ZIP file's manifest, without reading the rest. Raises as `read_backup` does."""
    with _refusing_damage(str(path)), zipfile.ZipFile(path) as archive:
        return _find_manifest(_in_zip(archive), str(path))[0]


def unusable(name: str, cause: TimediskError) -> BadBackupError:
    """Return the error for a backup in which one file was refused with `cause`."""
    return _newer(name) if isinstance(cause, NewerFormatError) else _damaged(name)


def too_large(name: str) -> BadBackupError:
    return BadBackupError(
        _("{file} is over {megabytes} MB, so it is no backup.", file=name, megabytes=MOST_MEGABYTES)
    )


def _in_zip(archive: zipfile.ZipFile) -> dict[str, _Member]:
    # Windows PowerShell writes backslashes. ZipFile gives no more of a file than its stated size.
    return {
        entry.filename.replace("\\", "/"): _Member(entry.file_size, partial(archive.open, entry))
        for entry in archive.infolist()
    }


def _in_folder(folder: Path) -> dict[str, _Member]:
    """List a backup's files. Look only one level down, since the folder may be a whole disk."""
    manifests = [*folder.glob(MANIFEST)] or [*folder.glob(f"*/{MANIFEST}")]
    if not manifests:
        raise BadBackupError(
            f"{folder} is a folder with no {MANIFEST} in it. Give a backup's ZIP file, or the "
            "folder into which it was unpacked."
        )
    patterns = ("*", *(f"{part}/*" for part in FOLDERS))
    found = (path for each in manifests for part in patterns for path in each.parent.glob(part))
    return {
        path.relative_to(folder).as_posix(): _Member(path.stat().st_size, opener(path))
        for path in found
        if path.is_file()
    }


def _read_and_check(members: Mapping[str, _Member], name: str) -> Backup:
    manifest, root = _find_manifest(members, name)
    listed = {file: _member(members, root, file, name) for file in manifest.files}
    journals = [listed.pop(file) for file in _JOURNALS if file in listed]
    if len(journals) != 1 or not all(map(may_be_in_backup, listed)):
        raise _damaged(name)
    if sum(member.size for member in (*journals, *listed.values())) > MOST_MEGABYTES * 1_000_000:
        raise too_large(name)
    for member in listed.values():
        for _piece in pieces(member.open):
            pass  # ZipFile checks each file's CRC as it reaches the end
    try:
        with journals[0].open() as file:
            journal = JournalSnapshot.read(file)
    except TimediskError as error:
        raise unusable(name, error) from error
    files = {file: member.open for file, member in listed.items()}
    return Backup(manifest.made, journal, files, manifest.warnings)


def _find_manifest(members: Mapping[str, _Member], name: str) -> tuple[Manifest, str]:
    """Return the manifest, and the folder that it is in."""
    roots = [each.removesuffix(MANIFEST) for each in members if f"/{each}".endswith(f"/{MANIFEST}")]
    if len(roots) > 1:
        raise BadBackupError(_("{file} holds several backups. Give only one of them.", file=name))
    with _refusing_damage(name):
        [root] = roots
        with members[root + MANIFEST].open() as file:
            text = file.read(MOST_MANIFEST_BYTES)
        if Stamp.model_validate_json(text).version > VERSION:
            raise _newer(name)
        return Manifest.model_validate_json(text), root


def _member(members: Mapping[str, _Member], root: str, file: str, name: str) -> _Member:
    # A Mac stores accents apart from their letters, and zips names as unmarked UTF-8.
    forms = [unicodedata.normalize(form, file) for form in ("NFC", "NFD")]
    for spelling in (*forms, *(form.encode().decode("cp437") for form in forms)):
        if member := members.get(root + spelling):
            return member
    raise BadBackupError(
        _("{file} lacks its {part}. Give the whole backup, as it was made.", file=name, part=file)
    )


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise _damaged(name) from error
    except OSError as error:
        if error.errno in (None, errno.EINVAL):  # a garbled method, or a seek to a garbled offset
            raise _damaged(name) from error
        raise


def _damaged(name: str) -> BadBackupError:
    return BadBackupError(
        _("{file} is damaged, or is no timedisk backup. Give another copy.", file=name)
    )


def _newer(name: str) -> BadBackupError:
    return BadBackupError(_("{file} is from a newer timedisk. Upgrade this one.", file=name))
