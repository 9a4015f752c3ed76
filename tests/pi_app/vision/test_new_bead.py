from dataclasses import replace

import pytest

from calibration.profile import Profile
from pi_app.camera.watchers import watch_board
from pi_app.messages.observations import Advice
from tests.calibration.boards import CUPS, profile_of
from tests.pi_app.vision.watched import Watched


@pytest.mark.parametrize("bead", ["ivory", "red"])
def test_a_swapped_bead_is_said_once_learned_from_one_drop_and_saved(bead, tmp_path):
    path = tmp_path / "profile.json"
    profile_of(CUPS).save(path)
    table = Watched(replace(CUPS, bead=bead), learned_on=CUPS)
    table.watcher = watch_board(path, table.camera, learns=True)
    table.drop(4)
    assert table.watch(3) in ([4], ["unsure"])
    assert table.advice == [Advice.NEW_BEAD]
    table.drop(9)
    assert (table.watch(3), table.advice) == ([9], [])
    assert Profile.load(path).layout == profile_of(CUPS).layout
    table.watcher = watch_board(path, table.camera, learns=True)
    table.watch(1)
    table.drop(2)
    assert (table.watch(3), table.advice) == ([2], [])


def test_a_swapped_bead_is_not_passed_over_though_the_disk_is_stopped_at_once():
    table = Watched(replace(CUPS, bead="red"), learned_on=CUPS)
    table.drop(4)
    table.stop_disk()
    assert table.watch(3) in ([4], ["unsure"])
