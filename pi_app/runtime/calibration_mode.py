"""The mode that runs the wizard, starts its watcher and saves its progress."""

import logging
from collections.abc import Sequence
from functools import partial

from firmware.errors import TimediskError
from pi_app.camera.watchers import watch_calibration
from pi_app.messages.calibration_tasks import Fault, Mistake, TaskReport
from pi_app.messages.camera_orders import Watch
from pi_app.messages.part import Message, Output
from pi_app.messages.requests import ModeRequest
from pi_app.storage.calibration_store import CalibrationStore
from pi_app.wizard.context import Adopt, Adopted, CannotSave, SaveProgress, StoreOrder
from pi_app.wizard.wizard import Wizard

log = logging.getLogger(__name__)


class CalibrationMode:
    def __init__(self, wizard: Wizard, store: CalibrationStore, *, real_time: bool) -> None:
        self.adopted = False
        """A new profile has been saved."""
        self._wizard = wizard
        self._store = store
        self._watch = Watch(
            partial(watch_calibration, store.profile, store.draft, in_thread=real_time)
        )

    def begin(self, now: float, facts: Sequence[Message]) -> list[Output]:
        return [self._watch, *self._carry_out(now, self._wizard.begin(now, facts))]

    def deadline(self) -> float | None:
        return self._wizard.deadline()

    def step(self, now: float, message: Message | ModeRequest) -> list[Output]:
        match message:
            case TaskReport(result=Mistake(Fault.CANNOT_SAVE, reason)):
                log.warning("timedisk: %s", reason)
        return self._carry_out(now, self._wizard.step(now, message))

    def _carry_out(self, now: float, outputs: list[Output | StoreOrder]) -> list[Output]:
        """Do the wizard's saving, so that a step is on disk before the next is asked for."""
        passed_on = [output for output in outputs if not isinstance(output, StoreOrder)]
        try:
            for output in outputs:
                if isinstance(output, SaveProgress):
                    self._store.save_progress(output.progress, fresh=output.fresh)
                elif isinstance(output, Adopt):
                    self._store.adopt(output.progress)
                    self.adopted = True
                    passed_on += self._carry_out(now, self._wizard.report_saving(now, Adopted()))
        except (OSError, TimediskError) as error:
            log.warning("timedisk: the calibration cannot be saved: %s", error)
            passed_on += self._carry_out(now, self._wizard.report_saving(now, CannotSave()))
        return passed_on
