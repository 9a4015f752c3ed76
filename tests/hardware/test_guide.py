"""What the maker is told to type, print and follow exists."""

import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

from hardware.render import HERE, NUMBERS, pieces
from pi_app.announce.lights import MOST_MILLIAMPS
from pi_app.cli.doctor import PARTS

PAGES = [*sorted(HERE.glob("*.md")), HERE.parent / "docs/install.md"]
GUIDE = (HERE / "README.md").read_text("utf-8")
SOLDERED = (HERE / "soldered.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_picture_leads_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")([^)"#]+)', page.read_text("utf-8"))
    assert targets
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_link_to_a_heading_of_the_guides_finds_it():
    for page in HERE.glob("*.md"):
        for name, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8")):
            headings = re.findall(r"^#+ (.*)", (HERE / (name or page)).read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_first_builds_prices_and_times_add_up():
    whole, *parts = map(int, re.findall(r"\| \$(\d+) \|", GUIDE))
    assert sum(parts) == whole
    assert sum(map(int, re.findall(r"\((\d+) minutes\)", GUIDE))) == 30


def test_each_check_names_parts_that_doctor_knows():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    named = " ".join(re.findall(r"`timedisk doctor ([a-z ]+)`", text)).split()
    assert {"camera", "halls", "ring"} <= set(named) <= set(PARTS)


def test_the_guide_lists_every_printed_part():
    names = {str(p) for p in pieces() if p.number == NUMBERS.get(p.part, [None])[0]}
    assert set(re.findall(r"`((?:board|case|deck|marble|mount|stalk)-[\w-]+)`", SOLDERED)) == names


def test_the_install_step_packs_all_that_the_installer_needs_from_a_downloaded_copy(tmp_path):
    download, pi = tmp_path / "download", tmp_path / "pi"
    leave_out = shutil.ignore_patterns(".*", "__pycache__", "build", "tests")
    shutil.copytree(HERE.parent, download, symlinks=True, ignore=leave_out)
    pack = re.search(r"^tar .*", GUIDE, re.MULTILINE)[0]
    unpack, installer = re.search(r'^ssh .*"(.*) && sudo bash (.*)"', GUIDE, re.MULTILINE).groups()

    subprocess.run(shlex.split(pack), cwd=download, check=True)
    pi.mkdir()
    shutil.move(download / "timedisk.tar", pi)
    subprocess.run(["sh", "-c", unpack], cwd=pi, check=True)

    assert (pi / installer).is_file()
    settings = tomllib.loads((pi / "timedisk/pyproject.toml").read_text("utf-8"))
    assert (pi / "timedisk" / settings["project"]["readme"]).is_file()
    for package in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        files = [path.relative_to(download) for path in (download / package).rglob("*")]
        assert [file for file in files if not (pi / "timedisk" / file).exists()] == []


def test_the_power_budget_adds_up_with_the_softwares_cap_and_fits_the_supply():
    budget = (HERE / "parts-list.md").read_text("utf-8").partition("## Power budget")[2]
    rows = re.findall(
        r"^\| (.+?) \| (\d+) \| (\d+) \| (\d+) \|", re.sub(r"[\\*]", "", budget), re.M
    )
    milliamps = {name: [int(cell) for cell in cells] for name, *cells in rows}
    totals, supplies = milliamps.pop("All at once"), milliamps.pop("Supply to use")
    assert milliamps["Ring's light"] == [MOST_MILLIAMPS] * 3
    assert [sum(loads) for loads in zip(*milliamps.values(), strict=True)] == totals
    assert all(total < supply for total, supply in zip(totals, supplies, strict=True))
