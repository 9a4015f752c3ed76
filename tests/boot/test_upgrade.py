"""A restore and an upgrade on a real kernel, with the power cut at seeded moments in each."""

from dataclasses import dataclass
from random import Random

import pytest

from pi_app import __version__
from tests.boot import cards
from tests.boot.after_a_cut import start_and_export
from tests.boot.computer import DATA
from tests.boot.machine import Machine
from tests.boot.write_log import Replay

pytestmark = pytest.mark.long

CUTS = 25
RESTORE = "timedisk restore /srv/other.zip"
# dpkg's own list of checksums is not whole while it unpacks, so the package's is used.
PROGRAM_IS_WHOLE = """
version=$(timedisk --version | cut -d ' ' -f 2) && cd / &&
dpkg-deb --ctrl-tarfile /srv/timedisk_$version+*.deb | tar -xO ./md5sums | grep '  opt/' |
md5sum --check --quiet && echo $version
"""


@dataclass
class Story:
    replay: Replay
    marks: list[int]
    """The size of the log of writes before the restore, between the two, and after the upgrade."""
    own: tuple[list[str], str]
    restored: tuple[list[str], str]


def table_on(card):
    return start_and_export(card), card.says(f"grep volume {DATA}/settings.toml")


@pytest.fixture(scope="module")
def story(folder, deb):
    card = cards.flash_for_qemu(folder / "card", deb)
    newer = cards.package(folder, "bookworm", project=cards.next_release(folder / "next"))
    upgrade = f"sudo apt-get install --yes {cards.bring(newer, card.root)}"
    card.says("chmod 777 /srv", user="root")
    tables = []
    for seed, volume in ((1, 0.1), (2, 0.2)):
        card.says(f"printf '[sound]\\nvolume = {volume}\\n' >{DATA}/settings.toml")
        card.says(f"timedisk demo --fast --rounds 1 --seed {seed} --data-dir {DATA}")
        card.says(f"cp -p {DATA}/demo.json {DATA}/profile.json", user="root")
        card.says(f"chown -R timedisk {DATA}", user="root")
        tables.append(table_on(card))
        if seed == 1:
            card.says("timedisk backup /srv/other.zip")
    machine, writes = Machine(cards.image_of(card.root)), folder / "writes.log"
    cards.run("cp", "--sparse=always", machine.image, folder / "before.img")

    marks = []
    with machine.powered(write_log=writes):
        for line in ("sync", RESTORE, upgrade):
            machine.says(line)
            marks.append(writes.stat().st_size)
            machine.wait_for_service()
        assert machine.says("timedisk --version") == f"timedisk {cards.NEXT_VERSION}"
    return Story(Replay(folder / "before.img", writes), marks, *reversed(tables))


def test_a_cut_in_a_restore_leaves_the_whole_of_one_table_or_the_other(story):
    dice, found = Random("restore"), []
    assert story.own != story.restored
    for moment in story.replay.moments(*story.marks[:2], CUTS, dice):
        with story.replay.cut(moment, dice) as card:
            found.append(table_on(card))
            assert found[-1] in (story.own, story.restored)
            card.says("timedisk doctor settings profile", user="timedisk")
    print(f"{found.count(story.own)} cuts left the old table, and the rest the restored one")
    assert 0 < found.count(story.own) < CUTS


def test_a_cut_in_an_upgrade_leaves_the_whole_of_one_program_and_can_be_finished(story):
    dice, found = Random("upgrade"), []
    for number, moment in enumerate(story.replay.moments(*story.marks[1:], CUTS, dice)):
        with story.replay.cut(moment, dice) as card:
            found.append(card.says(PROGRAM_IS_WHOLE.strip(), user="root"))
            assert table_on(card) == story.restored
            card.says("test -e /etc/systemd/system/multi-user.target.wants/timedisk.service")
            if found[-1] == cards.NEXT_VERSION:
                card.says("python3 -m zipfile --test /var/backups/timedisk/*.zip")
            if number % 5 == 2:  # each takes as long as five cuts
                card.says(f"dpkg --install /srv/timedisk_{cards.NEXT_VERSION}*.deb", user="root")
                assert card.says(PROGRAM_IS_WHOLE.strip(), user="root") == cards.NEXT_VERSION
                assert card.says("ls /opt/timedisk | wc -l") == "2"
    assert set(found) == {__version__, cards.NEXT_VERSION}
    print(f"{found.count(__version__)} cuts left the old program, and the rest the new one")
