from contextlib import closing

import pytest

from tests.pi_app.house.peers import Mosquitto, Strip
from tests.pi_app.web.conftest import browse, chromium  # noqa: F401


@pytest.fixture
def strip():
    with closing(Strip()) as strip:
        yield strip


@pytest.fixture
def mosquitto(tmp_path_factory, monkeypatch):
    """It is not running yet."""
    monkeypatch.setattr("firmware.broker.MOST_RETRY_S", 0.05)
    monkeypatch.setattr("firmware.broker.LEAST_RETRY_S", 0.05)
    with closing(Mosquitto(tmp_path_factory.mktemp("broker"))) as broker:
        yield broker
