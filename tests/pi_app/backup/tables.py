"""Looking into data folders and backups."""

from contextlib import closing

from pi_app.backup.reading import read_backup
from pi_app.journal.journal import Journal
from pi_app.messages.records import GameBegun, Played, PlayerRenamed
from tests.support.saved_games import read_games

KEPT = (
    *("settings.toml", "profile.json", "ficlets.toml", "seats.json"),
    *("kit/bead-12.jpg", "kit/marble-grün.jpg"),
)


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def worth_keeping(folder):
    stored = files(folder.path)
    return read_games(folder.journal), [stored.get(name) for name in KEPT]


def games_in(path):
    with read_backup(path) as backup:
        return backup.journal.games


def play_a_game(folder, players="Di, Eve"):
    with closing(Journal(folder.journal)) as journal:
        assert journal.write(0, [GameBegun(f"players: {players}"), Played("target 7")]) == []


def rename_ada(folder):
    with closing(Journal(folder.journal)) as journal:
        assert journal.write(0, [PlayerRenamed("Ada", "Adele")]) == []
