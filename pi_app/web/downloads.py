"""Answers that a browser saves as files."""

from collections.abc import Iterator

from starlette.responses import Response, StreamingResponse


def download(name: str) -> dict[str, str]:
    """Return the header that names the file."""
    return {"content-disposition": f'attachment; filename="timedisk-{name}"'}


def zip_download(pieces: Iterator[bytes], name: str) -> Response:
    return StreamingResponse(pieces, media_type="application/zip", headers=download(f"{name}.zip"))
