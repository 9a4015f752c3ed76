"""Carrying out the wizard's tasks one at a time, frame by frame.

A task is a generator. It yields `None` to wait for the next frame, a result to report it, or a
function to have slow work done while the frames, and so the heartbeat, go on.
"""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

import cv2

from calibration.arrays import Picture
from calibration.clarity import is_blurred, is_dark
from calibration.fit.sighted_spools import UnseenSpoolError
from calibration.kit import KitError
from calibration.top_view import grey
from firmware.camera import Camera, Frame
from firmware.errors import TimediskError
from firmware.memory import release_freed_memory
from pi_app.messages import calibration_tasks as tasks
from pi_app.messages.calibration_tasks import Fault, Mistake, TaskDone, TaskReport, TaskResult
from pi_app.messages.camera_orders import TaskOrder
from pi_app.messages.observations import DropCalled, LightDrifted
from pi_app.vision.calibrating.draft_kit import DraftKit
from pi_app.vision.calibrating.picture_checker import PictureChecker, PictureTask
from pi_app.vision.calibrating.spin import SpinFilm
from pi_app.vision.calibrating.stillness import Stillness
from pi_app.vision.overlay import FoundSoFar
from pi_app.vision.watcher import Watcher

LOOK_S = 0.06  # between looks: a little under fifteen a second, so that jitter skips no frame
SETTLED_S = 0.35  # of stillness, after which a picture is judged
COMPLAINT_S = 3.0  # of stillness before a mistake is reported, in case the player only paused
ADJUSTED_S = 1.5  # of stillness after a camera or a lamp was moved
RESTLESS_S = 3.0  # after which the camera is focused on whatever is moving
METERING_S = 10.0  # a Pi camera gives up in four seconds at its usual rate
REFOCUS_S = 2.0
RECHECK_S = 0.5

Work = Callable[[], Any]
TaskSteps = Generator[TaskResult | Work | None, Any, None]

_REDO = {"bead": Fault.WRONG_POCKET, "spool": Fault.WRONG_SPOOL}


class CalibrationWatcher:
    def __init__(self, profile: Path, draft: Path, camera: Camera, *, in_thread: bool) -> None:
        """If `in_thread` is true, run slow work in a thread. It must be false on simulated time."""
        self._camera = camera
        self._in_thread = in_thread
        self._draft_kit = DraftKit(profile, draft)
        self._checker = PictureChecker(self._draft_kit)
        self._stillness = Stillness()
        self._task_order = 0
        self._task_steps: TaskSteps | None = None
        self._work: Future[Any] | None = None
        self._work_is_stale = False
        self._frame: Frame

    @property
    def found(self) -> FoundSoFar | None:
        return self._checker.found

    def obey(self, order: TaskOrder) -> None:
        self._task_order, self._work_is_stale = order.number, True
        self._task_steps = self._take(order.task) if order.task else None

    def see(self, frame: Frame) -> list[TaskReport]:
        self._frame = frame
        while self._task_steps and not (self._work and not self._work.done()):
            work, self._work = None if self._work_is_stale else self._work, None
            try:
                yielded = self._task_steps.send(work.result() if work else None)
            except StopIteration:
                self._task_steps = None
                break
            if yielded is None:
                break
            if not callable(yielded):  # report it before any slow work that follows
                return [TaskReport(self._task_order, yielded)]
            self._begin(yielded)
        return []

    def _begin(self, work: Work) -> None:
        future: Future[Any] = Future()

        def do() -> None:
            release_freed_memory()
            try:
                future.set_result(_result_or_mistake(work))
            except Exception as error:  # noqa: BLE001 (`see` raises it again)
                future.set_exception(error)

        self._work, self._work_is_stale = future, False
        Thread(target=do, name="study", daemon=True).start() if self._in_thread else do()

    def _take(self, task: tasks.Task) -> TaskSteps:
        match task:
            case tasks.CheckBoard():
                yield from self._check(task)
            case tasks.Focus():
                self._checker.found = None  # the camera is about to be aimed
                yield from self._focus(task)
            case tasks.FilmSpin():
                yield from self._film_spin()
            case tasks.ShowBead() | tasks.ShowSpool():
                yield from self._await_picture(task, afresh=task.afresh)
            case tasks.ReadDirection():
                yield (yield self._checker.direction)
            case tasks.ShowMarble():
                yield from self._await_picture(task, afresh=False)
            case tasks.NameMarble():
                yield (yield partial(self._checker.name_marble, task))
            case tasks.FitPictures("bead"):
                yield (yield self._checker.fit_bead)
            case tasks.FitPictures():
                spools = yield self._draft_kit.spools
                yield spools if isinstance(spools, Mistake) else TaskDone()
            case tasks.TryOut():
                yield from self._try_out(task)

    def _check(self, task: tasks.CheckBoard) -> TaskSteps:
        while True:
            checker = partial(self._checker.board, self._frame.pixels, unfinished=task.unfinished)
            yield (result := (yield checker))
            if isinstance(result, TaskDone):
                return
            yield from self._pause(RECHECK_S)

    def _focus(self, task: tasks.Focus) -> TaskSteps:
        self._stillness.restrict_to(None)
        yield from self._look()
        began, movements = self._frame.t, self._stillness.movements
        if task.afresh:
            while self._stillness.movements == movements or self._still_for < ADJUSTED_S:
                yield from self._look()
        while self._still_for < SETTLED_S and self._frame.t - began < RESTLESS_S:
            yield from self._look()
        while True:
            self._camera.meter(focus=True)
            began = self._frame.t
            yield None
            while self._camera.optics() is None and self._frame.t - began < METERING_S:
                yield None
            fault = yield partial(_picture_fault, self._frame.pixels)
            yield tasks.Focused(self._camera.optics(), fault)
            if fault is None:
                return
            yield from self._pause(REFOCUS_S)

    def _film_spin(self) -> TaskSteps:
        stillness = self._stillness
        stillness.restrict_to(None)
        film = SpinFilm(stillness)
        while film.pose is None:
            yield from self._look()
            if self._still_for < SETTLED_S:
                film.add(self._frame.t, self._frame.pixels)
            else:
                film = SpinFilm(stillness)
        stillness.restrict_to(film.pose)
        yield tasks.DiskTurning()
        while self._still_for < SETTLED_S:
            yield from self._look()
            film.add(self._frame.t, self._frame.pixels)
        yield tasks.DiskStopped()
        yield (yield partial(film.fit_spin, self._draft_kit))

    def _await_picture(self, task: PictureTask, *, afresh: bool) -> TaskSteps:
        """Judge the table at the start and each time it is still. Report only later mistakes."""
        stillness = self._stillness
        disk = yield self._draft_kit.disk
        if isinstance(disk, Mistake):
            yield disk
            return
        yield from self._look()
        stillness.restrict_to(disk.pose)
        at_first = stillness.movements
        judged, complaint = at_first if afresh else None, None
        while True:
            if stillness.movements != judged and self._still_for >= SETTLED_S:
                judged = stillness.movements
                result = yield partial(self._checker.picture, task, self._frame.pixels)
                if not isinstance(result, Mistake):
                    yield result
                    return
                complaint = result if judged != at_first else None
            if complaint and stillness.movements == judged and self._still_for >= COMPLAINT_S:
                yield complaint
                complaint = None
            yield from self._look()

    def _try_out(self, task: tasks.TryOut) -> TaskSteps:
        watcher = yield lambda: Watcher(self._draft_kit.save_profile(task.marbles, task.numbering))
        if isinstance(watcher, Mistake):
            yield watcher
            return
        yield TaskDone()
        while True:
            for observation in watcher.see(self._frame):
                if isinstance(observation, LightDrifted):
                    self._camera.meter()
                elif isinstance(observation, DropCalled):
                    yield tasks.TrialCalled(observation.candidates[0] if observation.sure else None)
            yield None

    @property
    def _still_for(self) -> float:
        return self._frame.t - self._stillness.moved_at

    def _look(self) -> TaskSteps:
        yield from self._pause(LOOK_S)
        self._stillness.step(self._frame.t, self._frame.pixels)

    def _pause(self, seconds: float) -> TaskSteps:
        began = self._frame.t
        while self._frame.t - began < seconds:
            yield None


def _result_or_mistake(work: Work) -> object:
    """Run the work, and return its result or the mistake that stopped it."""
    try:
        return work()
    except UnseenSpoolError:
        return Mistake(Fault.UNSEEN_SPOOL, redo="spool-12")
    except KitError as error:
        kind, _, number = error.part.partition("-")
        if kind in _REDO:
            return Mistake(_REDO[kind], int(number), redo=error.part)
        return Mistake(Fault.MOVED, redo="spin")
    except (TimediskError, OSError, cv2.error) as error:
        return Mistake(Fault.CANNOT_SAVE, str(error))


def _picture_fault(picture: Picture) -> Fault | None:
    shades = grey(picture)
    if is_dark(shades):
        return Fault.DARK
    return Fault.BLUR if is_blurred(shades) else None
