"""A program that decodes one recording. It runs apart, so its memory is freed when it ends.

Its arguments are the sample rate and the most seconds to decode. The file comes on standard
input, and one channel of 32-bit floats goes to standard output. It imports nothing of timedisk's.
"""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

UNREADABLE = 3
"""The exit status for a file that is damaged, or is no recording."""
MOST_BYTES = 200_000_000
"""The memory that it may take. A forged index can ask for gigabytes."""
MISSING_S = 0.25
"""A whole file may be this much shorter than it says, since encoders pad it."""
OPTIONS = {
    # No playlist is among these, and no format may open another file or an address.
    "format_whitelist": "aac,amr,caf,flac,matroska,mov,mp3,ogg,wav",
    "protocol_whitelist": "none",
    # Probing a file would otherwise decode its pictures too.
    "codec_whitelist": "none",
}


def decode(content: bytes, rate: int, most_s: float) -> Iterator[bytes]:
    import av

    resampler = av.AudioResampler("flt", "mono", rate)
    # Before version 19, PyAV refuses a file whose title is not UTF-8, unless it is told otherwise.
    is_strict = int(av.__version__.partition(".")[0]) < 19
    lenient: dict[str, Any] = {"metadata_errors": "replace"} if is_strict else {}
    with av.open(io.BytesIO(content), "r", container_options=OPTIONS, **lenient) as file:
        stream, seconds = file.streams.audio[0], 0.0
        for packet in file.demux(stream):
            with suppress(av.InvalidDataError):  # such as a tag after an MP3's last frame
                for frame in packet.decode():
                    for piece in resampler.resample(frame):
                        seconds += piece.samples / rate
                        yield bytes(piece.planes[0])[: 4 * piece.samples]
            if seconds > most_s:
                return
        # Other formats only guess their length, so they are taken as far as they go.
        stated_s = (stream.duration or 0) * (stream.time_base or 0)
        if not seconds or ("m4a" in file.format.name and seconds + MISSING_S < stated_s):
            raise ValueError("cut off")


def main() -> None:
    if sys.platform == "linux":
        import resource

        os.nice(19)
        with suppress(ValueError):  # there is a lower limit already
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    import av

    try:
        sys.stdout.buffer.writelines(
            decode(sys.stdin.buffer.read(), int(sys.argv[1]), float(sys.argv[2]))
        )
    except (av.FFmpegError, IndexError, MemoryError, OSError, ValueError):
        sys.exit(UNREADABLE)


if __name__ == "__main__":
    main()
