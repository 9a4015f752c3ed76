"""What must hold of a card after any power cut."""

import json
import tomllib

import cv2

from tests.boot.computer import DATA, Chroot

UNTIL_IT_SPEAKS = """
: >/tmp/said
timedisk play --json --camera none >/tmp/said 2>/tmp/complaints & playing=$!
until grep -q '"say"' /tmp/said || ! kill -0 $playing; do sleep 0.1; done
kill $playing; wait $playing; status=$?; cat /tmp/complaints; exit $status
"""


def start_and_export(card: Chroot) -> list[str]:
    """Start the table as its user, see that it finds nothing amiss, and return its scoresheet."""
    complaints = card.says(f"{{ {UNTIL_IT_SPEAKS} }}", user="timedisk")
    for word in ("Traceback", "damaged", "lost"):
        assert word not in complaints, complaints
    no_file_is_half_written(card)
    status, sheet = card.run("timedisk export", user="timedisk")
    assert status == 0 or "no game" in sheet.lower(), sheet
    return sheet.splitlines() if status == 0 else []


def no_file_is_half_written(card: Chroot) -> None:
    folder = card.root / DATA[1:]
    for file in folder.rglob("*"):
        name = file.relative_to(folder)
        if any(part.startswith(".") for part in name.parts):  # a draft, which nothing reads
            continue
        match file.suffix:
            case ".json":
                assert json.loads(file.read_bytes() or b"null"), name
            case ".toml":
                assert tomllib.loads(file.read_text()), name
            case ".jpg":
                assert file.read_bytes().endswith(b"\xff\xd9"), name
            case ".mp4":
                assert cv2.VideoCapture(str(file)).read()[0], name
