import pytest

from pi_app.language import catalogue
from tests.support import pseudo_language


@pytest.fixture
def fifth(monkeypatch):
    """The code of a language that is only a catalogue. Any Latin letter is untranslated."""
    monkeypatch.setattr(catalogue, "LOCALE", pseudo_language.locale())
    return pseudo_language.CODE
