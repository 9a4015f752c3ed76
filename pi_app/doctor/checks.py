"""The checks in their order, and the report of them."""

import json
import platform
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import metadata

from firmware.board import pi_model
from firmware.errors import TimediskError
from firmware.switches.back_end import has_pins
from pi_app import __version__
from pi_app.doctor.camera import check_camera
from pi_app.doctor.computer import check_power, check_profile, check_settings, check_storage
from pi_app.doctor.context import CheckContext, CheckResult, CheckStatus, failed, note, ok
from pi_app.doctor.house import check_mqtt, check_wled
from pi_app.doctor.ring import check_ring
from pi_app.doctor.sound import check_sounds, check_speaker, check_voice
from pi_app.doctor.switches import check_buttons, check_gpio, check_halls
from pi_app.runtime.learned import WIRED, unproven_parts
from pi_app.storage.data_folder import DataFolder


def check_version(context: CheckContext) -> Iterator[CheckResult]:
    yield ok(f"This is timedisk {__version__}.")


CHECKS: dict[str, Callable[[CheckContext], Iterator[CheckResult]]] = {
    "version": check_version,
    "settings": check_settings,
    "storage": check_storage,
    "profile": check_profile,
    "gpio": check_gpio,
    "halls": check_halls,
    "buttons": check_buttons,
    "wled": check_wled,
    "ring": check_ring,
    "speaker": check_speaker,
    "voice": check_voice,
    "sounds": check_sounds,
    "camera": check_camera,
    "mqtt": check_mqtt,
    "power": check_power,  # last, so that the others have drawn their current
}
_PACKAGES = (
    "numpy", "opencv-python-headless", "gpiozero", "lgpio", "rpi-lgpio", "RPi.GPIO",
    "spidev", "picamera2", "piper-tts", "onnxruntime", "paho-mqtt",
)  # fmt: skip


def run_check(context: CheckContext, part: str) -> Iterator[CheckResult]:
    try:
        yield from CHECKS[part](context)
    except TimediskError as error:
        yield failed(str(error))
    except OSError as error:
        yield failed(f"{error}. Mend that, and try again.")


def optional_checks(folder: DataFolder) -> set[str]:
    """Return the checks of wired parts that this table has never been found to have."""
    missing = unproven_parts(folder) if has_pins() else WIRED
    return {device.value for device in missing} | ({"gpio"} if missing == WIRED else set())


def as_optional(result: CheckResult) -> CheckResult:
    """Turn the failure of a part that may never have been fitted into a note."""
    is_failure = result.status is CheckStatus.FAILED
    return note(f"This matters only if you fitted it. {result.text}") if is_failure else result


def line(part: str, result: CheckResult) -> str:
    return f"{part:<9}{result.status.value:<7}{result.private}{result.text}"


def report(context: CheckContext, results: Iterable[tuple[str, CheckResult]]) -> str:
    """Return plain text to attach to a bug report. It holds no picture, name, game or password."""
    settings = context.settings.model_dump(exclude={"mqtt": {"username", "password"}})
    lines = [
        "timedisk doctor report, version 1",
        "",
        f"timedisk: {__version__}",
        f"computer: {pi_model() or 'not a Raspberry Pi'}",
        f"system: {platform.platform()}",
        f"python: {platform.python_version()}",
        *(f"{package}: {_version(package)}" for package in _PACKAGES),
        "",
        *(line(part, replace(result, private="")) for part, result in results),
        "",
        "settings in force:",
        *(f"{name}: {json.dumps(values)}" for name, values in settings.items()),
    ]
    return "\n".join(lines) + "\n"


def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return "not installed"
