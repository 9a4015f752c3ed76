"""The real devices that `play` runs on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from calibration.layout import Layout
from calibration.profile_file import load_layout
from firmware.errors import DeviceError, TimediskError
from firmware.ring import DARK
from firmware.switches.back_end import has_pins
from pi_app import real_devices
from pi_app.camera import opening
from pi_app.cli.play_options import CameraChoice
from pi_app.messages.inputs import Device
from pi_app.runtime.devices import Devices
from pi_app.runtime.learned import unproven_parts
from pi_app.runtime.service import is_a_service
from pi_app.settings import Settings
from pi_app.storage.calibration_store import layout_if_any
from pi_app.storage.data_folder import DataFolder


def real_table(
    folder: DataFolder, settings: Settings, choice: CameraChoice, profile: Path | None
) -> Devices:
    """Return the unopened devices that the settings ask for. A PC gets none that need pins."""
    source = choice.source or settings.camera.source
    opener = partial(opening.open_camera, settings.camera, source)
    camera = partial(opening.open_in_focus, opener, profile or folder.profile)
    if choice.clips:
        layout = load_layout(profile) if profile else layout_if_any(folder.profile)
        _check_clips(choice.clips, layout)
    devices = Devices(
        camera=None if choice.clips or source == "none" else camera,
        clips=choice.clips,
        halls=real_devices.halls(settings) if has_pins() else None,
        buttons=real_devices.buttons(settings) if has_pins() else None,
        keys=real_devices.keys(as_service=is_a_service()),
        ring=real_devices.ring(settings) if has_pins() or settings.ring.wled else None,
        speaker=real_devices.speaker(settings),
        voice=real_devices.voice(settings, folder),
    )
    if has_pins():
        unproven = unproven_parts(folder)
    else:
        unproven = frozenset({Device.BUTTONS} if is_a_service() else ())
    if settings.ring.wled:
        unproven -= {Device.RING}
    return replace(devices, unproven=unproven & devices.configured)


def has_speaker_or_ring(devices: Devices, settings: Settings) -> bool:
    """Return whether a speaker or a ring works, in which case clips must play in real time."""
    trials = [devices.speaker.check] if devices.speaker else []
    trials += [partial(devices.ring.show, [DARK] * settings.ring.pixels)] if devices.ring else []
    for trial in trials:
        try:
            trial()
        except DeviceError:
            continue  # the loop tries it again, and reports it
        return True
    return False


def _check_clips(clips: Sequence[Path], layout: Layout | None) -> None:
    """Raise `TimediskError` if a clip does not suit the profile, before any game is begun."""
    from firmware.camera.video_files import Clip

    if not layout or not layout.picture_size:
        raise TimediskError(
            "Clips need their board's profile. Make one with `timedisk calibrate --kit DIR "
            "--out FILE`, and give it with --profile."
        )
    for path in clips:
        clip = Clip(path)
        clip.close()
        if clip.size != layout.picture_size:
            found, wanted = ("{}x{}".format(*size) for size in (clip.size, layout.picture_size))
            raise TimediskError(
                f"{path} is {found}, but the profile is for {wanted}. Give that board's profile."
            )
