"""The table's settings: one commented TOML file, which its owner may edit."""

import difflib
import re
import stat
import threading
from collections.abc import Mapping
from contextlib import suppress
from importlib import resources
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from unicodedata import normalize

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)

from firmware.camera.flicker import Mains
from firmware.errors import NewerFormatError, TimediskError
from firmware.ring import MOST_PIXELS, ColourOrder
from firmware.storage import save_atomically
from pi_app.language.catalogue import ENGLISH, code_of, codes
from pi_app.language.text import _
from pi_app.messages import outcomes
from pi_app.messages.cues import FASTEST, SLOWEST, Manner
from pi_app.messages.outcomes import SettingsFault
from pi_app.messages.part import Message
from pi_app.plain_text import TypedToml, encoding_of

VERSION = 4
"""The settings file's format. An older file opens with defaults for the settings it lacks."""
ASK = "ask"
MOST_BYTES = 100_000
MOST_NAMED = 5
"""How many mistakes are named at a time."""
HALL_COUNT = 12
RING_PINS = (8, 9, 10, 11)
"""The ring's SPI pins. SPI0 also takes GPIO 7, unless `dtoverlay=spi0-1cs` frees it."""
AMPLIFIER_PINS = (18, 19, 20, 21)
"""The amplifier's pins. Its overlay also takes GPIO 4, unless it is given `no-sdmode`."""
CAMERA_NAME = re.compile(r"auto|pi|none|webcam(:[0-9]{1,2})?")
WEBCAM_PATH = re.compile(r"/dev/(v4l/by-(id|path)/[^/\x00-\x20]+|video[0-9]{1,3})")
_HOST = r"(?:[a-z0-9_-]{1,63}\.){0,9}[a-z0-9_-]{1,63}\.?"
_WLED = re.compile(rf"(?:http://)?({_HOST}(?::([0-9]{{1,5}}))?)/?")
_BROKER = re.compile(rf"{_HOST}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*|")
_SECRET_KEY = re.compile("pas|pw", re.IGNORECASE)
"""Matches the start of a password's key, even a misspelled one or one in the wrong section."""
_SECRET_IN_COMMENT = re.compile(r"(?im)^([ \t]*+(?:#.*?\b)?(?:pass?w|pw)\w*+[ \t]*+[=:])[^\r\n]*")
"""A password's own line, whose comment may hold an old one, or a comment that gives one."""
_CHANGING = threading.Lock()

Changes = Mapping[str, float | str | bool]
"""New values, by the names of their settings, such as "sound.volume"."""

_Word = BeforeValidator(lambda v: "-".join(v.lower().split()) if isinstance(v, str) else v)
_Capitals = BeforeValidator(lambda v: v.strip().upper() if isinstance(v, str) else v)
_Trimmed = BeforeValidator(lambda v: v.strip() if isinstance(v, str) else v)
_Number = BeforeValidator(lambda v: str(v) if isinstance(v, bool) else v)  # true is not 1
_Pin = Annotated[int, Field(ge=2, le=27), _Number]
_Share = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False), _Number]


class _PinClashError(ValueError):
    def __init__(self, pin: int, first: str, second: str) -> None:
        super().__init__(
            f"GPIO {pin} is wanted by both {first} and {second}; give {second} another"
        )
        self.keys = ["halls" if use.startswith("hall") else use for use in (second, first)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)


class PinSettings(_Section):
    halls: tuple[_Pin, ...] = (5, 6, 12, 13, 16, 17, 22, 23, 24, 25, 26, 27)
    button_a: _Pin = 3
    button_b: _Pin = 2

    @field_validator("halls")
    @classmethod
    def _twelve_or_none(cls, halls: tuple[int, ...]) -> tuple[int, ...]:
        if len(halls) not in (0, HALL_COUNT):
            raise ValueError(f"should list {HALL_COUNT} pins or none, not {len(halls)}")
        return halls


class RingSettings(_Section):
    pixels: Annotated[int, _Number] = 24
    """0 for no ring."""
    brightness: _Share = 0.3
    colour_order: Annotated[ColourOrder, _Capitals] = "GRB"
    wled: str = ""
    """HOST or HOST:PORT of a WLED strip that takes the wired ring's place."""

    @field_validator("wled")
    @classmethod
    def _an_address(cls, typed: str) -> str:
        found = _WLED.fullmatch(typed.lower())
        if typed and not (found and 0 < int(found[2] or 1) <= 65535):
            raise ValueError('should be an address such as "192.168.1.50" or "wled.local:4048"')
        return found[1] if found else ""

    @field_validator("pixels")
    @classmethod
    def _one_for_each_spool(cls, pixels: int) -> int:
        if pixels and not 12 <= pixels <= MOST_PIXELS:
            raise ValueError(f"should be from 12 to {MOST_PIXELS}, or 0 for no ring")
        return pixels


class SoundSettings(_Section):
    volume: _Share = 0.7
    manner: Annotated[Manner, _Word] = Manner.BRIEF
    speed: Annotated[float, Field(ge=SLOWEST, le=FASTEST, allow_inf_nan=False), _Number] = 1.0
    device: str = "auto"
    voice: Annotated[Literal["auto", "piper", "espeak-ng"], _Word] = "auto"
    piper_voice: str = "en_US-ljspeech-medium"

    @field_validator("device", "piper_voice")
    @classmethod
    def _a_name(cls, name: str) -> str:
        if not name or not name.isprintable():
            raise ValueError("should be a name")
        return name.lower() if name.lower() in ("auto", "none") else normalize("NFC", name)


class CameraSettings(_Section):
    source: str = "auto"
    height: Annotated[int, Field(ge=240, le=1232, multiple_of=2), _Number] = 576
    fps: Annotated[int, Field(ge=15, le=60), _Number] = 30
    mains_hz: Mains = "both"

    @field_validator("mains_hz", mode="before")
    @classmethod
    def _a_frequency(cls, typed: object) -> object:
        choices = {"50": 50, "60": 60, "both": "both"}
        if (word := str(typed).strip().lower().removesuffix(".0")) not in choices:
            raise ValueError('should be 50 or 60, or "both"')
        return choices[word]

    @field_validator("source")
    @classmethod
    def _a_camera(cls, source: str) -> str:
        if WEBCAM_PATH.fullmatch(source):
            return source
        if not CAMERA_NAME.fullmatch(source.lower()):
            raise ValueError(
                'should be "auto", "pi", "webcam", "webcam:1", a path in /dev/v4l/by-id, or "none"'
            )
        return source.lower()


class HouseRules(_Section):
    order: Annotated[Literal["once", "each-round"], _Word] = "once"
    broke: Annotated[Literal["sits-out", "plays-on"], _Word] = "sits-out"


class GameSettings(_Section):
    """Which games are offered besides the default one."""

    ficlets: bool = False

    @property
    def on(self) -> tuple[str, ...]:
        return tuple(name for name, is_on in self if is_on)


class DoubtSettings(_Section):
    keep: bool = True
    megabytes: Annotated[int, Field(ge=1, le=100_000), _Number] = 200


class WebSettings(_Section):
    listen: Annotated[Literal["network", "loopback", "off"], _Word] = "network"
    port: Annotated[int, Field(ge=1024, le=65535), _Number] = 8012


class MqttSettings(_Section):
    model_config = ConfigDict(str_strip_whitespace=False, hide_input_in_errors=True)

    host: str = ""
    """Empty for no broker."""
    port: Annotated[int, Field(ge=1, le=65535), _Number] = 1883
    username: Annotated[str, Field(max_length=500), _Trimmed] = ""
    password: Annotated[SecretStr, Field(max_length=500)] = SecretStr("")
    tls: bool = False

    def with_password_of(self, other: Self) -> Self:
        """Fill in a missing password, but only for the very broker and user that it was for."""
        filled = self.model_copy(update={"password": other.password})
        return filled if not self.password and filled == other else self

    @field_validator("host")
    @classmethod
    def _a_host(cls, typed: str) -> str:
        if not _BROKER.fullmatch(host := typed.strip().lower()):
            raise ValueError('should be only a name or an address, such as "homeassistant.local"')
        return host


class Settings(_Section):
    version: Annotated[int, Field(ge=1, le=VERSION), _Number] = VERSION
    language: str = ASK
    """A language's code, or `ASK` until one is chosen."""
    pins: PinSettings = PinSettings()
    ring: RingSettings = RingSettings()
    sound: SoundSettings = SoundSettings()
    camera: CameraSettings = CameraSettings()
    house_rules: HouseRules = HouseRules()
    games: GameSettings = GameSettings()
    doubts: DoubtSettings = DoubtSettings()
    web: WebSettings = WebSettings()
    mqtt: MqttSettings = MqttSettings()

    @property
    def language_code(self) -> str:
        return ENGLISH if self.language == ASK else self.language

    def with_language(self, typed: str | None) -> Self:
        """Return these settings with another language, if one is given. Raises `TimediskError`."""
        return self if typed is None else self.changed({"language": code_of(typed)})

    def changed(self, changes: Changes) -> Self:
        """Return these settings with new values, which must be valid. Nothing is saved."""
        update: dict[str, Any] = {}
        for name, value in changes.items():
            section, _dot, key = name.rpartition(".")
            if section:
                so_far = update.get(section) or getattr(self, section)
                update[section] = so_far.model_copy(update={key: value})
            else:
                update[key] = value
        return self.model_copy(update=update)

    @field_validator("language")
    @classmethod
    def _a_language(cls, typed: str) -> str:
        try:
            return ASK if typed.lower() == ASK else code_of(typed)
        except TimediskError:
            known = ", ".join(f'"{code}"' for code in codes())
            raise ValueError(f'should be {known} or "{ASK}"') from None

    @field_validator("version")
    @classmethod
    def _migrated(cls, version: int) -> int:
        return VERSION

    @model_validator(mode="after")
    def _no_pin_twice(self) -> Self:
        uses = dict.fromkeys(RING_PINS if self.ring.pixels else (), "the ring's SPI")
        if self.sound.device == "auto" or "MAX98357A" in self.sound.device:
            uses |= dict.fromkeys(AMPLIFIER_PINS, "the amplifier")
        switches = {f"hall {n}": pin for n, pin in enumerate(self.pins.halls, start=1)}
        switches |= {"button_a": self.pins.button_a, "button_b": self.pins.button_b}
        for switch, pin in switches.items():
            if uses.setdefault(pin, switch) != switch:
                raise _PinClashError(pin, uses[pin], switch)
        return self


def changes_in(message: Message) -> Changes:
    """Return the setting that the players have changed, if a message tells of one."""
    match message:
        case outcomes.VolumeChanged(level):
            return {"sound.volume": level}
        case outcomes.BrightnessChanged(level):
            return {"ring.brightness": level}
        case outcomes.MannerChanged(manner):
            return {"sound.manner": manner}
        case outcomes.SpeedChanged(speed):
            return {"sound.speed": speed}
        case outcomes.LanguageChanged(code):
            return {"language": code}
        case outcomes.OfferChanged(name, offered):
            return {f"games.{name}": offered}
    return {}


def default_text() -> str:
    return resources.files("pi_app").joinpath("default_settings.toml").read_text("utf-8")


def load_settings(path: Path) -> Settings:
    """Read the settings, or return the defaults if there is no such file. Refuses any mistake."""
    settings, mistakes = _validate(_parse(_read(path), path))
    if mistakes:
        raise TimediskError(f"{path}: {'. '.join([*mistakes.values()][:MOST_NAMED])}.")
    return settings


def settings_in_force(path: Path) -> tuple[Settings, list[SettingsFault]]:
    """Return usable settings and their faults, whatever is wrong with the file.

    A mistaken setting gets its default. If the file is unparsable, its last good copy is used.
    """
    try:
        content = _read(path)
        settings, mistakes = _validate(_parse(content, path))
    except TimediskError as error:
        settings, summary = _without_the_file(path)
        return settings, [SettingsFault(path.name, summary, str(error))]
    with suppress(OSError):  # the owner may have typed a password into a file that all can read
        if (mode := stat.S_IMODE(path.stat().st_mode)) & ~(allowed := _mode(path, content)) & 0o066:
            path.chmod(mode & allowed)
    _keep_as_last_good(path, content)
    return settings, [
        SettingsFault(name, _left_out(name), f"{path}: {why}.")
        for name, why in [*mistakes.items()][:MOST_NAMED]
    ]


def check_parses(path: Path) -> None:
    """Raise `TimediskError` if the file cannot be parsed. Mistaken settings are allowed."""
    _parse(_read(path), path)


def write_default_settings(path: Path) -> None:
    """Give the owner a commented file to edit, unless there is one."""
    if not path.exists():
        _save(path, default_text().encode())


def change_setting(path: Path, name: str, value: float | str | bool) -> Settings:
    """Save one value, such as "sound.volume", and leave the rest as the owner wrote it."""
    return change_settings(path, {name: value})


def change_settings(path: Path, changes: Changes) -> Settings:
    """Save several values, all or none."""
    with _CHANGING:
        changed = _edited(_read(path), path, changes)
        settings, mistakes = _validate(_parse(changed, path))
        for name, why in mistakes.items():
            if name in changes or (name.startswith("mqtt.") and "mqtt.host" in changes):
                raise TimediskError(f"{path}: {why}.")
        _save(path, changed)
        _keep_as_last_good(path, changed)
    return settings


def without_password(path: Path) -> bytes:
    """Return the file's content with every password blanked. Raises `TimediskError`."""
    content = _read(path)
    content = _edited(content, path, dict.fromkeys(_passwords_in(_parse(content, path)), ""))
    encoding = encoding_of(content)
    text = _SECRET_IN_COMMENT.sub(r'\1 ""', content.decode(encoding, "surrogateescape"))
    return text.encode(encoding, "surrogateescape")


def keep_password(path: Path, *, of: Path) -> None:
    """Give a restored file the password of the present one, if it is for the same broker."""
    with suppress(TimediskError):
        restored, present = (_validate(_parse(_read(each), each))[0].mqtt for each in (path, of))
        if (kept := restored.with_password_of(present)) != restored:
            change_setting(path, "mqtt.password", kept.password.get_secret_value())


def _edited(content: bytes, path: Path, changes: Changes) -> bytes:
    table = _parse(content, path)
    for name, value in changes.items():
        if not isinstance(table.get(section := name.rpartition(".")[0], {}), dict):
            raise TimediskError(f"{path}: {section} should be a section, headed [{section}].")
        try:
            content = TypedToml(content).with_value(name, value)
        except ValueError as error:
            raise TimediskError(
                f"{path} cannot be edited ({error}). Save it as plain UTF-8."
            ) from error
    return content


def _passwords_in(table: Mapping[str, Any]) -> list[str]:
    sections = {f"{name}.": keys for name, keys in table.items() if isinstance(keys, dict)}
    return [
        prefix + key
        for prefix, keys in {"": table, **sections}.items()
        for key, value in keys.items()
        if _SECRET_KEY.match(key) and value != ""
    ]


def _mode(path: Path, content: bytes) -> int:
    """Return the widest mode allowed. A password is only for the owner or the service's group."""
    if not _passwords_in(_parse(content, path)):
        return 0o666
    return 0o660 if path.parent.is_dir() and path.parent.stat().st_mode & stat.S_ISGID else 0o600


def _left_out(name: str) -> str:
    spoken = re.sub(r"[^\w.]+", " ", name[:40])
    return _("The setting {setting} has a mistake, so I have left it out.", setting=spoken)


def _without_the_file(path: Path) -> tuple[Settings, str]:
    """Return fallback settings for an unreadable file, and the words that announce them."""
    copy = last_good(path)
    with suppress(TimediskError, OSError):
        return _validate(_parse(copy.read_bytes(), copy))[0], _(
            "I cannot read the settings file, so I am using the last one that I could read."
        )
    with suppress(TimediskError, ValueError):
        if table := TypedToml(_read(path)).parse_each_line():
            table.pop("mqtt", None)  # the line that is lost may be the one that asks for TLS
            return _validate(table)[0], _(
                "The settings file has a mistake, so I am using only the lines that I can read."
            )
    # The file may have said that the page is off, or that no footage is kept.
    private = Settings(web=WebSettings(listen="off"), doubts=DoubtSettings(keep=False))
    return private, _("The settings file has a mistake, so I am using the usual settings.")


def last_good(path: Path) -> Path:
    """Return the path of the last copy of the settings that could be parsed."""
    return path.with_suffix(".last-good.toml")


def _keep_as_last_good(path: Path, content: bytes) -> None:
    copy = last_good(path)
    with suppress(OSError):  # a full card must not stop the table
        if not path.exists():
            copy.unlink(missing_ok=True)
        elif not copy.exists() or copy.read_bytes() != content:
            save_atomically(copy, content, mode=_mode(copy, content))


def _save(path: Path, content: bytes) -> None:
    try:
        save_atomically(path, content, mode=_mode(path, content))
    except OSError as error:
        raise TimediskError(
            f"{path} cannot be saved ({error.strerror}). See that its disk has room and that "
            "this user may write there."
        ) from error


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except FileNotFoundError:
        return default_text().encode()
    except OSError as error:
        raise TimediskError(
            f"{path} cannot be read ({error.strerror}). Make it a file that this user may read."
        ) from error
    if len(content) > MOST_BYTES:
        raise TimediskError(f"{path} is over 100 kB, so it is no settings file. Move it away.")
    return content


def _parse(content: bytes, path: Path) -> dict[str, Any]:
    try:
        table = TypedToml(content).parse()
    except UnicodeDecodeError as error:
        raise TimediskError(f"{path} is not readable text. Save it as plain UTF-8.") from error
    except ValueError as error:
        raise TimediskError(
            f"{path}: {error}. Write each setting once, as name = value, with words in "
            '"quotes" and decimals with a point.'
        ) from error
    version = table.get("version")
    if isinstance(version, int) and version > VERSION:
        raise NewerFormatError(
            f"{path} is from a newer timedisk (settings version {version}). Upgrade timedisk."
        )
    return table


def _validate(table: dict[str, Any]) -> tuple[Settings, dict[str, str]]:
    """Return the settings with defaults in place of mistakes, and each mistake by its name."""
    mistakes: dict[str, str] = {}
    while True:
        try:
            return Settings.model_validate(table), mistakes
        except ValidationError as error:
            for fault in error.errors():
                *section, key = place = _place(fault, table)
                (table[section[0]] if section else table).pop(key, None)
                if section == ["mqtt"]:  # or a misspelled `tls` would send the password in clear
                    table["mqtt"].pop("host", None)
                if len(mistakes) < MOST_NAMED or fault["type"] != "extra_forbidden":
                    mistakes.setdefault(".".join(place), explain(fault))


def _place(fault: Mapping[str, Any], table: Mapping[str, Any]) -> list[str]:
    """Return the section, if there is one, and the key of the setting that a fault is about."""
    if isinstance(clash := fault.get("ctx", {}).get("error"), _PinClashError):
        return ["pins", next(key for key in clash.keys if key in table["pins"])]
    return list(fault["loc"][:2])


def explain(fault: Mapping[str, Any]) -> str:
    """Return one of pydantic's errors in the owner's words."""
    name = ".".join(part for part in fault["loc"] if isinstance(part, str))
    name = name if name.isprintable() else ascii(name)
    if fault["type"] == "extra_forbidden":
        return f"{name} is not a setting; {_suggestion(name)}"
    problem = re.sub(r"^(Value error, |Input )", "", fault["msg"])
    if fault["type"] == "model_type":
        problem = f"should be a section, headed [{name}]"
    elif fault["type"] == "tuple_type":
        problem = "should be a list in square brackets"
    if name.startswith("mqtt"):  # whatever was typed there may hold the password
        return f"{name} {problem}".replace("a valid string", 'in "quotes"')
    return f"{name} has {repr(fault['input'])[:60]}, but {problem}" if name else problem


def _suggestion(name: str) -> str:
    known = Settings().model_dump()
    sections = [section for section in known if isinstance(known[section], dict)]
    keys = {key: section for section in sections for key in known[section]}
    section, _dot, typed = name.lower().rpartition(".")
    own = list(known[section]) if section in sections else []
    alike = difflib.get_close_matches(typed, own) or [k for k in own if typed in k.split("_")]
    if alike:
        return f"write {alike[0]} under [{section}]"
    here = f", or under [{section}] one of {', '.join(own)}" if own else ""
    for near in difflib.get_close_matches(typed, [*keys, *known], n=1):
        if near in keys:
            return f"write {near} under [{keys[near]}]{here}"
        return f"write [{near}]" if near in sections else f"write {near} at the very top"
    return "remove it"
