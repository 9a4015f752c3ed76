"""Reading and writing video files, and playing them as if they were a camera."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

# FFmpeg writes straight to standard error, and reads this when the first clip is opened.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")

import cv2
from cv2.typing import MatLike

from firmware.camera import Frame, Optics
from firmware.camera.containers import is_complete
from firmware.errors import DeviceError, TimediskError

USUAL_FPS = 30.0
"""For a clip that states neither its rate nor its frames' times."""
MISSING_S = 0.5
"""A clip that ends this much before its stated length may be cut off. Some formats estimate."""
MOST_DAMAGED_FRAMES = 10_000
"""After a failed read, so many more are tried to see whether the video goes on."""
MOST_MEGAPIXELS = 36
"""The largest frame that is accepted. 8K has 33."""

_SILENT_LOG_LEVEL = 0
_START_CODES = (b"\0\0\1", b"\0\0\0\1")
"""How a bare H.264 or H.265 stream begins."""
_MP4 = cv2.VideoWriter.fourcc(*"mp4v")
_TEXT = cv2.VideoWriter.fourcc(*"ansi")
"""FFmpeg will play a text file, as a film of it being typed."""
_TEN_BITS = int.from_bytes(b"Y3\x0b\x0a", "little")
"""The pixel format of a phone's HDR video."""
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

_Decoded = Generator[tuple[float, Callable[[], MatLike | None]], None, None]
"""Each frame's stated time, and a function that converts it to pixels."""


class CutOffError(DeviceError):
    """A clip ended before its stated length. All the frames that it has were given."""


class Clip:
    """One video file. It raises `DeviceError` on opening, or where its frames break off."""

    def __init__(self, path: Path) -> None:
        self.path = path
        head = _read_head(path)
        with quiet_opencv(), _ffmpeg_name(path) as name:
            # Only FFmpeg is asked, since another back end reads "%d" as a run of pictures.
            self._capture = cv2.VideoCapture(name, cv2.CAP_FFMPEG)
        self.frame_count = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        """The number of frames that the file states, or 0 if it does not."""
        if head.startswith(_START_CODES) and not self.frame_count:
            raise DeviceError(
                f"{path} is a raw video stream, whose frames have no times. Give it its frame "
                "rate, as with `ffmpeg -r 30 -i clip.h264 -c copy clip.mp4`, or record an MP4."
            )
        if not self._capture.isOpened() or self._capture.get(cv2.CAP_PROP_FOURCC) == _TEXT:
            raise self._not_a_video()
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # OpenCV 4.11 starts with it off
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if 0 < fps < 1000 else USUAL_FPS
        self.reached_s = 0.0
        """The time of the last frame that was read or left out."""
        self.size = (
            int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH)),
            int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)),
        )
        if self.size[0] * self.size[1] > MOST_MEGAPIXELS * 1_000_000:
            raise DeviceError(f"{path} has frames of over {MOST_MEGAPIXELS} megapixels. Use 1080p.")

    @property
    def stated_s(self) -> float:
        """The length that the file states, or 0 if it does not."""
        return self.frame_count / self.fps

    def __iter__(self) -> Generator[Frame, None, None]:
        return self.frames()

    def frames(
        self, wanted: Callable[[float], bool] = lambda t: True
    ) -> Generator[Frame, None, None]:
        """Yield each frame once, with `t` in seconds into the clip, and then close the file.

        A frame whose time is not `wanted` is left out, which spares converting its colours.
        """
        is_hdr = self._capture.get(cv2.CAP_PROP_CODEC_PIXEL_FORMAT) == _TEN_BITS
        decoded = self._decode_hdr() if is_hdr else self._decode()
        count, t = 0, 0.0
        with closing(self), closing(decoded):
            for stated, convert in decoded:
                t = max(stated, 0.0) if count == 0 or stated > t else t + 1 / self.fps
                self.reached_s = t
                if count == 0 or wanted(t):
                    if (pixels := convert()) is None:
                        break
                    yield Frame(t, pixels, starts_afresh=count == 0)
                count += 1
            if count < 2:  # FFmpeg opens a still picture too
                raise self._not_a_video()
            if max(t, count / self.fps) < self.stated_s - MISSING_S and not self._is_whole():
                raise CutOffError(
                    f"{self.path} is cut off after {t:.1f} s of {self.stated_s:.1f}. "
                    "Copy or record it again."
                )

    def _decode(self) -> _Decoded:
        while self._capture.grab():
            yield (
                self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000,
                lambda: self._capture.retrieve()[1],
            )

    def _decode_hdr(self) -> _Decoded:
        """Decode as OpenCV 4.11 does. OpenCV 5 insists on tone mapping, at ten times the cost."""
        import av

        turn = _TURNS.get(int(self._capture.get(cv2.CAP_PROP_ORIENTATION_META)))
        converter = av.video.reformatter.VideoReformatter()

        def convert(frame: av.VideoFrame) -> MatLike:
            pixels = converter.reformat(frame, format="bgr24").to_ndarray()
            return pixels if turn is None else cv2.rotate(pixels, turn)

        with suppress(av.FFmpegError), self.path.open("rb") as file, av.open(file, "r") as video:
            stream = video.streams.video[0]
            stream.codec_context.thread_type = "AUTO"
            start_s = float((stream.start_time or 0) * (stream.time_base or 0))
            for frame in video.decode(stream):
                yield (frame.time or 0) - start_s, partial(convert, frame)
            self._capture.release()  # every frame has been given

    def _is_whole(self) -> bool:
        """Return whether the file is complete, and reading did not stop at damage within it."""
        tries = range(min(self.frame_count, MOST_DAMAGED_FRAMES))
        return is_complete(self.path) and not any(self._capture.grab() for _ in tries)

    def close(self) -> None:
        self._capture.release()

    def _not_a_video(self) -> DeviceError:
        return DeviceError(
            f"{self.path} is not a video, or is cut off. Give a whole clip, such as an MP4 file."
        )


class VideoFiles:
    """A camera that plays clips in turn, as fast as they are read. Each begins at t = 0."""

    def __init__(self, paths: Iterable[Path]) -> None:
        clips = list(paths)
        for path in clips:
            _read_head(path)
        self._frames = (frame for path in clips for frame in Clip(path))

    def read(self) -> Frame | None:
        return next(self._frames, None)

    def meter(self, *, focus: bool = False) -> None:
        """Do nothing, since the exposure of recorded footage cannot be changed."""

    def optics(self) -> Optics:
        return Optics()

    def close(self) -> None:
        self._frames.close()


class ClipWriter:
    """A writer of an MP4 file, at the size of its first picture."""

    def __init__(self, path: Path, fps: float, *, cure: str = "Choose another folder.") -> None:
        """Prepare to write. `cure` ends the error's message if the file cannot be made."""
        self._path, self._fps, self._cure = path, fps, cure
        self._writer = cv2.VideoWriter()
        self._written = 0

    def write(self, picture: MatLike) -> None:
        if not self._writer.isOpened():
            height, width = picture.shape[:2]
            with _ffmpeg_name(self._path) as name:
                if not self._writer.open(name, _MP4, self._fps, (width, height)):
                    raise TimediskError(f"{self._path} cannot be written. {self._cure}")
        self._writer.write(picture)
        self._written += 1

    def write_at(self, t: float, picture: MatLike) -> None:
        """Repeat a picture until the clip reaches time `t`, since the file's rate is constant."""
        while self._written <= round(t * self._fps):
            self.write(picture)

    def close(self) -> None:
        self._writer.release()


@contextmanager
def quiet_opencv() -> Iterator[None]:
    """Silence OpenCV's warnings about a file or device that will not open. Ours say more."""
    log = getattr(cv2.utils, "logging", cv2)  # OpenCV 5 moved it
    level = log.getLogLevel()
    log.setLogLevel(_SILENT_LOG_LEVEL)
    try:
        yield
    finally:
        log.setLogLevel(level)


@contextmanager
def _ffmpeg_name(path: Path) -> Iterator[str]:
    """Yield a name by which OpenCV can open the file.

    It is UTF-8, since OpenCV crashes on any other, and absolute, so it cannot be taken for a URL.
    """
    path = path.resolve()
    if _utf8_part(str(path)) == str(path):
        yield str(path)
        return
    with TemporaryDirectory() as folder:
        link = Path(folder, f"clip{_utf8_part(path.suffix)}")
        link.symlink_to(path)
        yield str(link)


def _utf8_part(text: str) -> str:
    return text.encode(errors="ignore").decode()


def _read_head(path: Path) -> bytes:
    """Return a clip's first bytes, or raise `DeviceError` if it is unreadable or empty."""
    try:
        with path.open("rb") as file:
            head = file.read(4)
    except FileNotFoundError as error:
        raise DeviceError(f"There is no clip {path}. Check its name.") from error
    except OSError as error:
        raise DeviceError(
            f"{path} cannot be read ({error.strerror}). Give a video file."
        ) from error
    if not head:
        raise DeviceError(f"{path} is empty. Copy or record it again.")
    return head
