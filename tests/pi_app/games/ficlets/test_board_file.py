from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from firmware.errors import TimediskError
from pi_app.cli import ficlets as command
from pi_app.cli.app import app
from pi_app.games.ficlets import tuning
from pi_app.games.ficlets.board_file import edition, edition_text, read_board, text_of
from pi_app.games.protocol import RuleError
from tests.pi_app.games.ficlets.game import SMALL_BOARD

DEFAULT = edition_text()


def read(text, encoding="utf-8"):
    return read_board(text_of(text.encode(encoding)))


def ficlets(*words):
    return CliRunner().invoke(app, ["ficlets", *map(str, words)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ('"Go to jail."', "\u201cGo to jail.\u201d"),
        ("move = -2", "move\u00a0= \u20132"),
        ("[owner]\nside", "[Owner]\nSide"),
        ("70000", '"$70,000"'),
        ("# A board", "```toml\n# A board"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(clean, typed, encoding):
    assert clean in DEFAULT
    assert read(DEFAULT.replace(clean, typed), encoding) == edition()


@pytest.mark.parametrize("text", ["\u201cGo to jail.\u201d", "Jail \u2696\ufe0f\u200d #1 | now"])
def test_a_cards_text_is_kept_as_written(text):
    assert read(DEFAULT.replace("Go to jail.", text)).decks["risk"][0].text == text


@pytest.mark.parametrize(
    ("clean", "typed", "why"),
    [
        ("version = 1", "", "write version = 1"),
        ("version = 1", "version = 2\nrivers = 3", "upgrade timedisk"),
        ("[hunter]", "[huntre]", '"huntre" means nothing here: write hunter'),
        ("[hunter]", "[[hunter]]", "single brackets"),
        ("side = 14", "side = 13", r"in \[owner\], side is 13: give an even number"),
        ("side = 14", "", r"in \[owner\], side is missing"),
        ("side = 14", "side = true", "give a whole number"),
        ("70000", "70.000", "with no point"),
        ("70000", "$70000", r"line \d+.*no \$ or comma"),
        ("22250", "22,250", r"in \[hunter\], corners has 5 sums"),
        ("70000", "700", "give it the highest sum"),
        ("money = 500", "money = -5", "from 0 to 1000000"),
        ("move = -2", "move = -20", "in risk card 3, move is -20"),
        ("jail = true", 'jail = "yes"', "in risk card 1, jail .* true or false"),
        ("Go to jail.", "", "text has 0 characters"),
        ("Go to jail.", "\\u001b[2J", "cannot be printed"),
        ("[[risk]]", "[[reward]]", "risk is missing"),
        ("version = 1", "#" * 100_000, "over 100 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_cure(clean, typed, why):
    with pytest.raises(RuleError, match=why):
        read(DEFAULT.replace(clean, typed))


def test_a_copy_to_edit_becomes_the_tables_board_and_is_never_overwritten(tmp_path):
    own = tmp_path / "ficlets.toml"
    assert ficlets("--save", own, "--data-dir", tmp_path).exit_code == 0
    own.write_text(own.read_text().replace("70000", "71234"))
    assert "$71,234" in ficlets("--data-dir", tmp_path).stdout
    assert "exists" in str(ficlets("--save", own, "--data-dir", tmp_path).exception)
    assert "71234" in own.read_text()


def test_a_missing_board_is_a_plain_error(tmp_path):
    error = ficlets(tmp_path / "none.toml").exception
    assert isinstance(error, TimediskError)
    assert "none.toml cannot be read" in str(error)


def test_the_printed_board_has_every_space_and_sum_and_its_title_stays_text(tmp_path):
    (tmp_path / "b.toml").write_text(DEFAULT.replace("timedisk's own board", "<b> & co"))
    assert ficlets(tmp_path / "b.toml", "--svg", tmp_path / "b.svg").exit_code == 0
    page = ElementTree.parse(tmp_path / "b.svg")
    texts = [text.text for text in page.iterfind("{*}text")]
    rings = edition().rings.values()
    assert len(page.findall("{*}rect")) == 1 + sum(4 * ring.side for ring in rings)
    assert {f"${amount:,}" for ring in rings for amount in ring.corners} | {"<b> & co"} < {*texts}


def test_tuning_raises_the_sums_of_a_role_that_wins_too_often(tmp_path, monkeypatch):
    monkeypatch.setattr(command, "TUNING_GAMES", 10)
    (tmp_path / "b.toml").write_text("# Ours\n" + DEFAULT.replace("4500, 7950", "4000, 4000"))
    monkeypatch.setattr(tuning, "PASSES", 2)
    run = ficlets(tmp_path / "b.toml", "--tune", "--save", tmp_path / "tuned.toml")
    tuned = (tmp_path / "tuned.toml").read_text()
    assert (run.exit_code, tuned[:7]) == (0, "# Ours\n")
    assert read(tuned).rings["conductor"].corners[-1] > 5000
    assert read(tuned).rings["owner"].corners[-1] < 70000


def test_a_trial_says_when_a_board_is_not_balanced(tmp_path):
    (tmp_path / "b.toml").write_text(SMALL_BOARD)
    assert "Not balanced" in ficlets(tmp_path / "b.toml", "--trial", 10).stdout


@pytest.mark.parametrize(
    "typed", ['title\u00a0= "{}"', "title = „{}“", "title = « {} »", "title = “{}”"]
)
def test_mending_a_line_leaves_the_punctuation_of_texts_alone(typed):
    title = "Zoë\u2019s café \u2013 1850"
    lines = [typed.format(title) if line[:5] == "title" else line for line in DEFAULT.split("\n")]
    assert read("\n".join(["```toml", *lines, "```"])).title == title
