import json
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from calibration.layout import Layout
from calibration.pictures import read_picture, size_of, stated_size
from calibration.profile import Profile
from calibration.profile_file import load_layout
from firmware.errors import TimediskError
from pi_app.vision.reader import BoardReader
from tests.calibration.boards import BAYS, CUPS, profile_of

SPECKS = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)


@pytest.mark.parametrize("board", [CUPS, BAYS], ids=["cups", "bays"])
def test_a_profile_reads_back_whole(board, tmp_path):
    profile = profile_of(board)
    profile.save(path := tmp_path / "profile")
    assert Profile.load(path).model_dump(mode="json") == profile.model_dump(mode="json")
    assert load_layout(path) == profile.layout


def edited(change):
    def edit(content):
        stored = json.loads(content) | {"version": 1}  # so that no checksum gives it away
        del stored["crc"]
        change(stored)
        return json.dumps(stored).encode()

    return edit


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: b"\xff\xd8\xff\xe0 a picture",
        lambda content: b"[" * 100_000,
        edited(lambda stored: stored["board"].pop("pockets")),
        edited(lambda stored: stored["board"]["pose"].update(zlib="AAAA")),
        edited(lambda stored: stored["board"]["pose"].update(shape=[9])),
        edited(lambda stored: stored["board"]["face"].update(wood=stored["board"]["pose"])),
    ],
)
def test_a_damaged_profile_is_refused_with_the_cure(damage, tmp_path):
    profile_of(CUPS).save(path := tmp_path / "profile")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(TimediskError, match=r"not a whole profile.*timedisk calibrate"):
        Profile.load(path)


def test_a_profile_from_a_newer_release_is_refused(tmp_path):
    (path := tmp_path / "profile").write_text('{"format": "timedisk profile", "version": 99}')
    with pytest.raises(TimediskError, match="newer timedisk"):
        Profile.load(path)


def test_a_profile_made_with_no_camera_cannot_see():
    with pytest.raises(TimediskError, match="made with no camera"):
        BoardReader(Profile(layout=Layout()))


@pytest.mark.parametrize("ending", [".jpg", ".png"])
def test_a_picture_is_read_only_if_whole(ending, tmp_path):
    whole, path = cv2.imencode(ending, SPECKS)[1].tobytes(), tmp_path / "picture"
    path.write_bytes(whole + b"what a phone adds")
    assert read_picture(path).shape == SPECKS.shape
    for content, problem in [(whole[:-200], "cut off"), (b"", "empty"), (b"hi", "not a picture")]:
        path.write_bytes(content)
        with pytest.raises(TimediskError, match=problem):
            read_picture(path)


def test_a_motion_photo_is_read_as_its_picture(tmp_path):
    whole, path = cv2.imencode(".jpg", SPECKS)[1].tobytes(), tmp_path / "motion.jpg"
    # A video's bytes hold, by chance, the marker with which a JPEG's pixels begin.
    path.write_bytes(whole + b"\0\0\0\x18ftypmp42 \xff\xd9 \xff\xda")
    assert read_picture(path).shape == SPECKS.shape


@pytest.mark.parametrize("side", [8_100, 20_000, 2**31 - 1])
def test_too_many_pixels_are_refused_by_the_header_alone(side, tmp_path):
    png = bytearray(cv2.imencode(".png", SPECKS)[1].tobytes())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (path := tmp_path / "vast.png").write_bytes(png)
    with pytest.raises(TimediskError, match="over 65 megapixels"):
        read_picture(path)


def test_a_photo_on_its_side_is_stood_up_and_measured_so(tmp_path):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    Image.fromarray(SPECKS).save(path := tmp_path / "upright.jpg", exif=exif)
    assert stated_size(path) == size_of(read_picture(path)) == (48, 64)
