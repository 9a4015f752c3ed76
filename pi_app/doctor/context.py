"""What every check is given, and what it gives back."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import partial

from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder


class CheckStatus(Enum):
    OK = "ok"
    FAILED = "FAILED"
    NOTE = "note"
    """The part is turned off or was not tried, or only a person can judge it."""


@dataclass(frozen=True, slots=True)
class CheckResult:
    status: CheckStatus
    text: str
    private: str = ""
    """Shown before the text, but left out of the report, since it may hold a player's name."""


ok = partial(CheckResult, CheckStatus.OK)
failed = partial(CheckResult, CheckStatus.FAILED)
"""The text of a failure gives its cause and its cure."""
note = partial(CheckResult, CheckStatus.NOTE)


@dataclass(frozen=True, slots=True)
class CheckContext:
    settings: Settings
    folder: DataFolder
    wait_s: float
    """How long to wait for a person to work the next switch."""
    show: Callable[[str], None]
    """A function that shows a temporary line or two, in place of the last."""
    clock: Callable[[], float] = time.monotonic
    sleep: Callable[[float], None] = time.sleep
