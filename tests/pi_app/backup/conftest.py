import shutil

import pytest

from pi_app.backup.saving import save
from pi_app.storage.data_folder import DataFolder
from tests.pi_app.journal.past import write_past
from tests.pi_app.test_format_1 import STORED


@pytest.fixture
def table(tmp_path):
    folder = DataFolder(shutil.copytree(STORED, tmp_path / "table"))
    folder.kit.mkdir()
    (folder.kit / "bead-12.jpg").write_bytes(b"a picture")
    (folder.kit / "marble-grün.jpg").write_bytes(b"another")
    (folder.path / "ficlets.toml").write_text("# a board")
    folder.seats.write_text('{"version": 1, "sides": {"Ada": 1.5}}')
    return folder


@pytest.fixture
def other(tmp_path):
    folder = DataFolder(tmp_path / "other")
    write_past(folder.journal, 1)
    folder.settings.write_text("# its own")
    return folder


@pytest.fixture
def file(table, tmp_path):
    (tmp_path / "backups").mkdir()
    return save(table, tmp_path / "backups" / "table.zip").path
