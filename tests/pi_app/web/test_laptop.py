"""`timedisk play` on a computer that is no Pi, and has no program to make a sound with."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from firmware.board import pi_model
from pi_app.cli import laptop
from pi_app.messages.inputs import Device, DeviceFailed, DeviceReturned
from pi_app.runtime.devices import Devices
from pi_app.settings import Settings
from pi_app.storage.data_folder import DataFolder
from pi_app.web.page_state import PageState
from tests.firmware.stand_ins import put_on_path
from tests.pi_app.web.served import PATIENCE_S, with_voices
from tests.support import fakes

LAPTOP = (1280, 720)
A_VOICE = with_voices()


@contextmanager
def playing(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "settings.toml").write_text(f'[web]\nlisten = "loopback"\nport = {port}\n')
    command = [sys.executable, "-c", "from pi_app.cli.app import main; main()", "play"]
    with subprocess.Popen(
        [*command, "--camera", "none", "--players", "2", "--data-dir", folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "PATH": str(folder)},
    ) as play:
        try:
            yield play
        finally:
            play.kill()


@pytest.mark.long
@pytest.mark.skipif(bool(pi_model()), reason="this computer is a Pi")
def test_the_printed_link_opens_a_page_that_speaks_and_nothing_is_missed(tmp_path, browse):
    from tests.pi_app.web.browsing import open_tab

    with playing(tmp_path) as play:
        link = next(line for line in play.stdout if "On this computer" in line).split()[-1]
        page = browse(link, LAPTOP, A_VOICE)
        page.get_by_role("button", name="Click to hear the table").click()
        page.locator(".answers button").first.click()
        page.wait_for_function("() => spoken.some((text) => text.includes('Choose a target.'))")
        spoken = " ".join(page.evaluate("spoken"))
        open_tab(page, "set-up")
        devices = page.locator("#devices").inner_text()
        play.terminate()
        said, complaints = play.communicate(timeout=PATIENCE_S)
    assert (play.returncode, complaints) == (0, "")
    assert not re.search(r"(?i)not working|\b(tap|ring|buttons|sensors)\b", said + spoken + devices)


@pytest.mark.parametrize(
    ("platform", "programs", "speaks_itself"),
    [
        ("linux", "aplay espeak-ng", True),
        ("linux", "aplay", False),
        ("linux", "espeak-ng", False),
        ("darwin", "afplay espeak-ng", True),
        ("darwin", "afplay", False),
    ],
)
def test_a_computer_keeps_its_speaker_only_if_it_can_speak(
    monkeypatch, tmp_path, platform, programs, speaks_itself
):
    for program in programs.split():
        put_on_path(monkeypatch, tmp_path, program, "")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", platform)
    given = Devices(speaker=fakes.FakeSpeaker(), voice=fakes.QuickVoice())
    devices = laptop.with_the_pages_voice(given, DataFolder(tmp_path), Settings())
    assert devices.page_may_speak
    assert (Device.SPEAKER in devices.configured) == speaks_itself


def test_silence_in_the_settings_silences_the_page_too(tmp_path):
    silent = Settings(sound={"device": "none"})
    assert not laptop.with_the_pages_voice(Devices(), DataFolder(tmp_path), silent).page_may_speak


def test_the_page_speaks_only_while_the_speaker_does_not():
    state = PageState([Device.SPEAKER], Settings(), may_speak=True)
    assert not state.snapshot(0)["speak"]
    state.take(1, DeviceFailed(Device.SPEAKER, "unplugged"))
    assert state.snapshot(1)["speak"]
    state.take(2, DeviceReturned(Device.SPEAKER))
    assert not state.snapshot(2)["speak"]
