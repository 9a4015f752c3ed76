import pytest

from firmware import computer


@pytest.fixture(autouse=True, scope="module")
def _clock_is_set():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(computer, "is_clock_set", lambda: True)
        yield
