import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path

from pi_app.camera import opening, watchers
from pi_app.camera.process import ChildConfig
from pi_app.messages.calibration_tasks import CheckBoard
from pi_app.messages.camera_orders import TaskOrder, Watch
from pi_app.settings import CameraSettings
from pi_app.storage.doubts import DoubtFolder

CHILD = """
import pickle, sys
import pi_app.camera.child
pickle.load(sys.stdin.buffer)
import pi_app.vision.calibrating.watcher, pi_app.vision.watcher
print(*sys.modules)
"""
NOT_NEEDED = ("pi_app.games", "pi_app.arbiter", "pi_app.dialogue", "pi_app.runtime")


def test_the_cameras_process_loads_no_game():
    """Unpickling an order imports modules too, which import-linter cannot see."""
    path = Path("unused")
    opener = partial(opening.open_in_focus, partial(opening.open_camera, CameraSettings()), path)
    orders = [
        ChildConfig(opener, DoubtFolder(path, path, 0), failed=False),
        Watch(partial(watchers.watch_board, path)),
        Watch(partial(watchers.watch_calibration, path, path, in_thread=True)),
        TaskOrder(1, CheckBoard()),
    ]
    child = subprocess.run(
        [sys.executable, "-c", CHILD], input=pickle.dumps(orders), capture_output=True, check=True
    )
    loaded = child.stdout.decode().split()
    assert "pi_app.camera.feed" in loaded
    assert [module for module in loaded if module.startswith(NOT_NEEDED)] == []
