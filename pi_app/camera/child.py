"""The camera's process. It reads pickled orders from stdin, and writes observations to stdout."""

import math
import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

from firmware.camera import StuckCameraError
from firmware.memory import keep_freed_memory
from pi_app.camera import process
from pi_app.camera.feed import Feed
from pi_app.camera.frame_pipeline import FramePipeline
from pi_app.camera.newest_frame import NewestFrame
from pi_app.messages.camera_orders import CameraOrder
from pi_app.messages.inbox import next_messages, stopwatch
from pi_app.messages.inputs import Device, DeviceFailed
from pi_app.messages.outcomes import Finished

BEAT_S = 0.25


def main() -> None:
    keep_freed_memory()
    parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the messages
    orders = process.received(os.fdopen(os.dup(0), "rb"))
    config = next(orders, None)
    if not isinstance(config, process.ChildConfig):
        return
    inbox: SimpleQueue[CameraOrder | Finished] = SimpleQueue()
    threading.Thread(target=_listen, args=(orders, inbox), daemon=True).start()
    pipeline = FramePipeline(config.doubts)
    feed = Feed(lambda: NewestFrame(config.open_camera()), pipeline, failed=config.failed)
    with suppress(BrokenPipeError):  # the parent was killed, and nobody is left to tell
        try:
            _watch(feed, inbox, parent)
        except StuckCameraError as error:  # ending frees it, and the parent starts another child
            _tell(parent, DeviceFailed(Device.CAMERA, str(error)))
    feed.close()


def _watch(feed: Feed, inbox: SimpleQueue[CameraOrder | Finished], parent: IO[bytes]) -> None:
    clock, last_beat, beat_at = stopwatch(), process.Heartbeat(process.START_S), -math.inf

    def beat_if_due() -> None:
        nonlocal last_beat, beat_at
        beat = process.Heartbeat(process.START_S if feed.starting_up else process.HANG_S)
        if beat != last_beat or clock() >= beat_at:
            last_beat, beat_at = beat, clock() + BEAT_S
            _tell(parent, beat)

    while True:
        beat_if_due()
        for message in next_messages(inbox, feed, clock):
            if isinstance(message, Finished):
                return
            for observation in feed.step(clock(), message):
                _tell(parent, observation)
            beat_if_due()


def _tell(parent: IO[bytes], message: process.FromChild) -> None:
    parent.write(pickle.dumps(message))
    parent.flush()


def _listen(orders: Iterator[CameraOrder], inbox: SimpleQueue[CameraOrder | Finished]) -> None:
    """Pass on orders until the parent closes the pipe. Then end this process, hung or not."""
    for order in orders:
        inbox.put(order)
    inbox.put(Finished())
    time.sleep(process.STOP_S)
    os._exit(0)


if __name__ == "__main__":
    try:
        main()
    except BaseException:  # noqa: BLE001 (printed)
        sys.excepthook(*sys.exc_info())
        os._exit(1)
    os._exit(0)  # picamera2's own exit handler can hang
