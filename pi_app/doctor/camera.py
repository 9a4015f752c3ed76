"""The check of the camera: one picture, with its focus, exposure and frame rate."""

import functools
import multiprocessing
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from multiprocessing.connection import Connection

import cv2
from cv2.typing import MatLike

from calibration.clarity import MOST_BLUR, blur_in_pixels
from calibration.pictures import to_jpeg
from firmware.camera import Camera, Frame, Optics, time_to_open
from firmware.camera.pi_camera import RESEAT
from firmware.camera.webcam_finder import attached_webcams
from firmware.errors import DeviceError
from firmware.storage import save_atomically
from pi_app.camera import opening
from pi_app.doctor.context import CheckContext, CheckResult, failed, note, ok

TIMEOUT_S = time_to_open(45.0)
"""Time enough to load OpenCV and picamera2 on a small Pi, and for the longest metering."""
TIMED_FRAMES = 30
SLOW_SHARE = 0.8
DARKEST_MEAN = 40
MOST_BURNT_SHARE = 0.1
"""A glint is far less than this; a window or a lamp's reflection is more."""


@dataclass(frozen=True, slots=True)
class CameraSample:
    pixels: MatLike
    optics: Optics
    fps: float


def check_camera(context: CheckContext) -> Iterator[CheckResult]:
    settings = context.settings.camera
    if settings.source == "none":
        yield note("The settings turn the camera off.")
        return
    if len(webcams := attached_webcams()) > 1:
        paths = " or ".join(f'"{path}"' for path in sorted(webcams))
        yield note(f"To be sure of one webcam, set camera.source to {paths}.")
    context.show("The camera is finding its focus and exposure.")
    snapshot = sample_in_subprocess(functools.partial(opening.open_camera, settings))
    yield from judge(snapshot, wanted_fps=settings.fps)
    picture = context.folder.path / "doctor.jpg"
    save_atomically(picture, to_jpeg(snapshot.pixels))
    yield note(f"The picture is {picture}. It should show the whole board.")


def sample_in_subprocess(
    open_camera: Callable[[], Camera], timeout: float = TIMEOUT_S
) -> CameraSample:
    """Sample the camera in a child process, because a camera can hang the one that opens it."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe(duplex=False)
    child = spawning.Process(target=_sample_and_send, args=(open_camera, theirs), daemon=True)
    child.start()
    theirs.close()
    try:
        if not ours.poll(timeout):
            raise DeviceError(f"The camera hangs. {RESEAT}")
        answer: CameraSample | DeviceError = ours.recv()
    except EOFError as error:
        raise DeviceError(f"The camera's driver crashed. {RESEAT}") from error
    finally:
        ours.close()
        child.kill()
        child.join(1)
    if isinstance(answer, DeviceError):
        raise answer
    return answer


def _sample_and_send(open_camera: Callable[[], Camera], pipe: Connection) -> None:
    try:
        with closing(open_camera()) as camera:
            snapshot = _sample(camera)
        pipe.send(snapshot)
    except DeviceError as error:
        pipe.send(error)


def _sample(camera: Camera) -> CameraSample:
    frames: deque[Frame] = deque(maxlen=TIMED_FRAMES)
    while len(frames) < TIMED_FRAMES or (optics := camera.optics()) is None:
        if (frame := camera.read()) is None:
            raise DeviceError(f"The camera has stopped sending pictures. {RESEAT}")
        if not frames or frame is not frames[-1]:
            frames.append(frame)
    seconds = max(frames[-1].t - frames[0].t, 1e-3)
    return CameraSample(frames[-1].pixels, optics, (len(frames) - 1) / seconds)


def judge(snapshot: CameraSample, *, wanted_fps: float) -> Iterator[CheckResult]:
    grey = cv2.cvtColor(snapshot.pixels, cv2.COLOR_BGR2GRAY)
    height, width = grey.shape
    rate = f"{width} x {height} at {snapshot.fps:.0f} frames a second"
    if snapshot.fps < SLOW_SHARE * wanted_fps:
        cure = "Add light, or lower camera.fps or camera.height."
        yield failed(f"{rate}, not {wanted_fps:g}. {cure}")
    else:
        yield ok(f"{rate}.")

    optics, mean, burnt = snapshot.optics, float(grey.mean()), float((grey >= 250).mean())
    exposure = f"Exposure {optics.exposure_us / 1000:.1f} ms" if optics.exposure_us else "Automatic"
    exposure += f", gain {optics.gain:.1f}" if optics.gain else ""
    if mean < DARKEST_MEAN:
        yield failed(f"{exposure}: too dark ({mean:.0f} of 255). Uncover the lens, or add a lamp.")
        return
    if burnt > MOST_BURNT_SHARE:
        yield failed(f"{exposure}: {burnt:.0%} is burnt white. Move the lamp to one side.")
    else:
        yield ok(f"{exposure}: brightness {mean:.0f} of 255.")
    if not optics.exposure_us:
        yield note(
            "The exposure could not be locked, so hands and sleeves will change the picture."
        )

    blur = blur_in_pixels(grey)
    lens = f", focused at {100 / optics.lens_position:.0f} cm" if optics.lens_position else ""
    if blur is None:
        yield failed("There is nothing in view to focus on. Aim the camera at the board.")
    elif blur > MOST_BLUR * height:
        yield failed(
            f"Blurred by {blur:.1f} pixels{lens}. Peel the film off the lens and wipe it; turn a "
            "manual lens until the numerals are sharp, or raise the camera."
        )
    else:
        yield ok(f"Sharp to {blur:.1f} pixels{lens}.")
