"""A program that prints a clip's frames as JSON, since no browser plays its MPEG-4 video.

It runs as a process of its own, so that the loop's process never holds OpenCV.
"""

import base64
import json
import os
import sys
from pathlib import Path

import cv2

from calibration.pictures import size_of, to_jpeg
from firmware.camera.video_files import Clip

FRAMES_PER_S = 8
WIDTH = 640
QUALITY = 70


def frames_of(path: Path) -> list[dict[str, object]]:
    """Return some frames a second, each as its time `t` and its `picture`, which is a data URL."""
    clip = Clip(path)
    stride = max(round(clip.fps / FRAMES_PER_S), 1)
    frames: list[dict[str, object]] = []
    for frame in clip.frames(lambda t: round(t * clip.fps) % stride == 0):
        scale = min(WIDTH / size_of(frame.pixels)[0], 1)
        small = cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        jpeg = base64.b64encode(to_jpeg(small, QUALITY)).decode()
        frames.append({"t": round(frame.t, 2), "picture": f"data:image/jpeg;base64,{jpeg}"})
    return frames


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # the watcher comes first
    json.dump(frames_of(Path(sys.argv[1])), sys.stdout)
