"""Receives a file that is sent as a request's body."""

import asyncio
from typing import IO

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

SILENCE_S = 30.0
"""An upload that stalls for this long is given up."""


def stated_size(request: Request) -> int:
    """Return the size, so that too large a file is refused before it is sent."""
    if "content-length" not in request.headers or "transfer-encoding" in request.headers:
        raise HTTPException(411, "the file's size is not stated: send Content-Length")
    return int(request.headers["content-length"])


async def receive(request: Request, file: IO[bytes]) -> None:
    body = request.stream()
    try:
        while piece := await asyncio.wait_for(anext(body), SILENCE_S):
            await run_in_threadpool(file.write, piece)
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, "the file never came whole: send it again") from error
