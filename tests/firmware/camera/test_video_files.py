import os
import struct
import subprocess
import sys
from contextlib import closing, suppress

import cv2
import numpy as np
import pytest

from firmware.camera.video_files import Clip, ClipWriter, CutOffError, VideoFiles
from firmware.errors import DeviceError, TimediskError


def record(path, frames=50, fps=25):
    codec = "MJPG" if path.suffix == ".avi" else "mp4v"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), fps, (64, 48))
    for seed in range(frames):
        writer.write(np.random.default_rng(seed).integers(0, 255, (48, 64, 3), np.uint8))
    writer.release()
    return path


def cut_off(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return path


@pytest.mark.parametrize("name", ["drop.mp4", "drop.avi", "drop.mkv"])
def test_times_are_the_clips_own(tmp_path, name):
    clip = Clip(record(tmp_path / name))
    assert (clip.size, clip.fps, clip.frame_count) == ((64, 48), 25, 50)
    assert [frame.t for frame in clip] == pytest.approx([n / 25 for n in range(50)], abs=1e-3)


@pytest.mark.parametrize("name", ["Zoë's drop 100%d.mp4", "take:1.mp4", "-i.mp4"])
def test_a_name_is_only_a_name(tmp_path, monkeypatch, name):
    path = record(tmp_path / "plain.mp4", 5).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(list(Clip(path.relative_to(tmp_path)))) == 5


def test_each_clip_starts_afresh(tmp_path):
    camera = VideoFiles([record(tmp_path / "1.mp4", 3), record(tmp_path / "2.mp4", 2)])
    frames = list(iter(camera.read, None))
    assert [frame.starts_afresh for frame in frames] == [True, False, False, True, False]
    assert camera.read() is None


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a.mp4", lambda path: None, "There is no clip"),
        ("a.mp4", lambda path: path.touch(), "is empty"),
        ("a.mp4", lambda path: path.mkdir(), "cannot be read"),
        ("a.mp4", lambda path: path.write_text("players: Ada"), "not a video"),
        ("a.txt", lambda path: path.write_text("Ada 3\n" * 2000), "not a video"),
        ("a.jpg", lambda path: cv2.imwrite(str(path), np.zeros((8, 8), np.uint8)), "not a video"),
        ("a.mp4", lambda path: cut_off(record(path)), "cut off"),
        ("a.avi", lambda path: cut_off(record(path)), "cut off after"),
        ("a.mkv", lambda path: cut_off(record(path)), "cut off after"),
    ],
)
def test_a_bad_clip_is_named_with_the_cause(tmp_path, name, spoil, cause):
    spoil(tmp_path / name)
    with pytest.raises(DeviceError, match=cause) as caught:
        list(Clip(tmp_path / name))
    assert name in str(caught.value)


def encode(path, *, start=0, sound_s=0, hdr=False, **options):
    """Write three seconds of video from this frame on. An MP4 hides the frames before 0."""
    av = pytest.importorskip("av")
    with av.open(path, "w", options=options) as file:
        video = file.add_stream("libx264", 25, {"preset": "ultrafast"}, width=64, height=48)
        if hdr:  # BT.2020 with HLG, as an iPhone films
            codec = video.codec_context
            codec.pix_fmt = "yuv420p10le"
            codec.color_primaries, codec.color_trc, codec.colorspace = 9, 18, 9
        if sound_s:
            sound = file.add_stream("pcm_s16le", 8000, layout="mono")
            silence = av.AudioFrame.from_ndarray(np.ones((1, 8000 * sound_s), "i2"), layout="mono")
            silence.rate, silence.pts = 8000, 0
            file.mux(sound.encode(silence))
        for n in range(75):
            pixels = np.random.default_rng(n).integers(0, 255, (48, 64, 3), np.uint8)
            pixels[:16, :16] = 128
            frame = av.VideoFrame.from_ndarray(pixels)
            frame.pts = start + n
            file.mux(video.encode(frame))
        file.mux(video.encode())
    return path


OVERSTATED = {
    "trimmed.mov": ({"start": -40}, 35),
    "trimmed.mp4": ({"start": -40, "movflags": "faststart"}, 35),
    "trimmed-hdr.mp4": ({"start": -40, "movflags": "faststart", "hdr": True}, 35),
    "longer-sound.mkv": ({"sound_s": 6}, 75),
}


@pytest.mark.parametrize("name", OVERSTATED)
def test_a_whole_clip_that_overstates_its_length_is_not_cut_off(tmp_path, name):
    options, frames = OVERSTATED[name]
    clip = Clip(encode(tmp_path / name, **options))
    assert [frame.t for frame in clip] == pytest.approx([n / 25 for n in range(frames)], abs=1e-3)
    assert clip.stated_s > frames / 25 + 1


@pytest.mark.parametrize("name", [*OVERSTATED][1:])
@pytest.mark.parametrize("filler", [b"", b"\0"], ids=["short", "ends in zeros"])
def test_such_a_clip_that_has_lost_its_end_is_cut_off(tmp_path, name, filler):
    whole = encode(tmp_path / name, **OVERSTATED[name][0]).read_bytes()
    lost = len(whole) // 5
    (tmp_path / name).write_bytes(whole[:-lost] + filler * lost)
    with pytest.raises(DeviceError, match="cut off after"):
        list(Clip(tmp_path / name))


@pytest.mark.parametrize("hdr", [False, True])
def test_damage_in_the_middle_never_ends_a_clip_in_silence(tmp_path, hdr):
    data = bytearray(encode(tmp_path / "a.mp4", hdr=hdr).read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    (tmp_path / "a.mp4").write_bytes(data)
    clip = Clip(tmp_path / "a.mp4")
    with suppress(CutOffError):
        list(clip)
        assert clip.reached_s == pytest.approx(74 / 25)


def test_hdr_video_is_not_tone_mapped_and_is_turned_as_its_tag_says(tmp_path):
    path = encode(tmp_path / "a.mov", hdr=True)
    upright = struct.pack(">9i", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
    turned_right = struct.pack(">9i", 0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30)
    path.write_bytes(turned_right.join(path.read_bytes().rsplit(upright, 1)))
    clip = Clip(path)
    pixels = next(iter(clip)).pixels
    assert clip.size == pixels.shape[1::-1] == (48, 64)
    assert pixels[2:14, -14:-2] == pytest.approx(128, abs=6)


def test_ffmpeg_keeps_quiet(tmp_path):
    clips = [cut_off(record(tmp_path / name)) for name in ("a.mp4", "a.mkv")]
    script = (
        "import contextlib, cv2, pathlib, sys; from firmware.camera.video_files import *\n"
        "for name in sys.argv[1:]:\n"
        "    with contextlib.suppress(DeviceError): list(Clip(pathlib.Path(name)))"
    )
    run = subprocess.run([sys.executable, "-c", script, *clips], capture_output=True, check=True)
    assert run.stdout + run.stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere every file's name is Unicode")
def test_a_name_from_an_old_zip_file_is_written_and_read(tmp_path):
    path = tmp_path / os.fsdecode("Zoë.mp4".encode("cp1252"))
    with closing(ClipWriter(path, 25)) as writer:
        for _ in range(5):
            writer.write(np.zeros((48, 64, 3), np.uint8))
    clip = Clip(path)
    assert (clip.size, clip.fps, len(list(clip))) == ((64, 48), 25, 5)


def test_a_clip_that_cannot_be_written_is_named_with_the_cure(tmp_path):
    with pytest.raises(TimediskError, match=r"a\.mp4 cannot be written\. Choose another folder"):
        ClipWriter(tmp_path / "none" / "a.mp4", 25).write(np.zeros((48, 64, 3), np.uint8))
