import pytest

from pi_app.games import sheets
from pi_app.games.sheets import SheetError
from pi_app.plain_text import decode, lines, parse_toml

# Statistical detectors misread several of these, in files as short as the ones below.
NAMES = ["Zoë", "É", "ÀÉ", "Müller", "François", "Šárka", "O\u2019Neil", "€5", "Ÿ", "Þóra"]
FILES = ["players: {0}", "players: Una, {0}\n{0} 3\nUna 4\n", "# {0}\n[sound]\nvolume = 0.5\n"]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_a_short_file_with_one_accented_name_reads_the_same_in_every_encoding(encoding):
    for text in (file.format(name) for file in FILES for name in NAMES):
        assert decode(text.encode(encoding)) == text


def test_only_lf_crlf_and_cr_end_a_line():
    assert lines("a\r\nb\rc\nd\x0c\u2028e\n") == ["a", "b", "c", "d\x0c\u2028e", ""]


def test_a_byte_of_no_known_encoding_is_refused_or_replaced():
    saved_on_an_old_mac = "# François".encode("mac-roman")
    assert decode(saved_on_an_old_mac, "replace") == "# Fran\ufffdois"
    with pytest.raises(UnicodeDecodeError):
        decode(saved_on_an_old_mac)


def test_a_stray_byte_never_garbles_the_rest():
    mixed = "Zoë\n# ".encode() + b"caf\xe9"
    assert decode(mixed, "replace") == "Zoë\n# caf\ufffd"
    with pytest.raises(SheetError, match=r"line 2: .* byte 0xe9 .* type the line again"):
        sheets.decode(mixed)


@pytest.mark.parametrize("line", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", '"a"', "'#'", " 1 ", '""'])
def test_a_key_of_too_many_parts_is_refused_with_its_line(line, part):
    with pytest.raises(ValueError, match=r"over 16 parts.*line 3"):
        parse_toml('text = """\n"""\n' + line.format(".".join([part] * 20_000)))
    assert parse_toml(line.format(".".join([part] * 16)))


def test_dots_in_text_and_comments_are_no_key():
    dots = "a." * 99
    text = f'a = "\\"{dots}" # {dots}\nb = """\n{dots}""""\nc = \'{dots}\'\nd = [{"1.5," * 99}]'
    assert parse_toml(text) == {"a": f'"{dots}', "b": f'{dots}"', "c": dots, "d": [1.5] * 99}


def test_brackets_nested_too_deeply_are_refused():
    with pytest.raises(ValueError, match="nested too deeply"):
        parse_toml("a = " + "[" * 20_000)
