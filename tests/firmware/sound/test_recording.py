"""Making a sound of a recording."""

import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest

from firmware.errors import DeviceError
from firmware.sound import decoder_process
from firmware.sound.recording import (
    LOUDNESS,
    SilentError,
    TooLongError,
    UnreadableError,
    sound_from,
)
from tests.support.recordings import FORMATS, pitch, recording


def assert_is_the_tone(sound, seconds=0.5):
    assert pitch(sound) == 440
    assert seconds <= sound.seconds < seconds + 0.2
    middle = np.frombuffer(sound.samples, "<i2")[3000:-3000] / 32767
    assert middle.std() == pytest.approx(LOUDNESS, rel=0.08)


@pytest.mark.parametrize(("form", "level"), [*zip(FORMATS, (0.01, 0.9, 0.3, 0.05, 1), strict=True)])
def test_each_format_comes_out_trimmed_and_equally_loud(form, level):
    assert_is_the_tone(sound_from(recording(form, level=level)))


def test_a_title_that_windows_wrote_does_no_harm():
    assert b"Lavf" in recording()
    assert_is_the_tone(sound_from(recording().replace(b"Lavf", "Zoë!".encode("cp1252"), 1)))


def test_a_video_with_its_index_at_the_end_gives_its_sound():
    video = recording("m4a", video=True)
    assert video.index(b"moov") > video.index(b"mdat")
    assert_is_the_tone(sound_from(video))


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: b"", UnreadableError),
        (lambda: recording("m4a")[:4000], UnreadableError),
        (lambda: recording(level=0), SilentError),
        (lambda: recording(seconds=6.2), TooLongError),
        (lambda: recording(pause_s=15), TooLongError),
    ],
)
def test_what_is_no_short_sound_is_refused(make, error):
    with pytest.raises(error):
        sound_from(make())


def test_a_playlist_opens_no_file_and_no_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.wav").write_bytes(recording())
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/a.mp3"
        for playlist in (
            "ffconcat version 1.0\nfile private.wav\n",
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{url}\n#EXT-X-ENDLIST\n",
        ):
            with pytest.raises(UnreadableError):
                sound_from(playlist.encode())
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_decoder_that_stalls_is_given_up(tmp_path, monkeypatch):
    (tmp_path / "stalled.py").write_text("import time; time.sleep(60)")
    monkeypatch.setattr(decoder_process, "__file__", str(tmp_path / "stalled.py"))
    monkeypatch.setattr("firmware.sound.recording.DECODE_TIMEOUT_S", 0.1)
    with pytest.raises(DeviceError, match="no answer"):
        sound_from(recording())


def test_the_caller_never_loads_the_decoder():
    script = (
        "import sys; from firmware.sound.recording import sound_from;"
        "sound_from(sys.stdin.buffer.read()); assert 'av' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], input=recording(), check=True)


def by_ffmpeg(path, *options, source="sine=440:d=2,adelay=500,apad=pad_dur=1"):
    if not shutil.which("ffmpeg"):
        pytest.skip("ffmpeg is not on the PATH")
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, *options, path], check=True
    )
    return path.read_bytes()


@pytest.mark.long
@pytest.mark.parametrize(
    "made",
    [
        "a.m4a",
        "a.m4a -movflags +faststart",
        "a.m4a -c:a alac",
        "a.mp4 -movflags frag_keyframe+empty_moov",
        "a.mov -f lavfi -i testsrc=d=9:s=320x240",
        "a.aac",
        "a.mp3 -q:a 4 -write_xing 0 -write_id3v1 1 -metadata title=Zoë",
        "a.ogg -c:a libvorbis",
        "a.ogg -c:a libopus",
        "a.webm",
        "a.flac",
        "a.caf",
        "a.wav -ar 8000 -c:a pcm_u8",
        "a.wav -ar 96000 -ac 6 -c:a pcm_f32le",
    ],
)
def test_what_ffmpeg_makes(made, tmp_path):
    name, *options = made.split()
    assert_is_the_tone(sound_from(by_ffmpeg(tmp_path / name, *options)), seconds=2)


@pytest.mark.long
def test_cut_files_a_silent_film_and_an_hour(tmp_path):
    whole = by_ffmpeg(tmp_path / "a.m4a", "-movflags", "+faststart")
    for content in (whole[: len(whole) // 2], by_ffmpeg(tmp_path / "a.mp4", source="testsrc=d=1")):
        with pytest.raises(UnreadableError):
            sound_from(content)
    whole = by_ffmpeg(tmp_path / "a.mp3")
    assert_is_the_tone(sound_from(whole[: len(whole) // 2]), seconds=1.2)
    with pytest.raises(TooLongError):
        sound_from(by_ffmpeg(tmp_path / "a.flac", source="anullsrc=mono:8000,atrim=0:3600"))
