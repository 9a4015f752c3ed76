"""The bodies that an HTTP request may carry, and the loop's request for each action."""

import asyncio
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from firmware.errors import TimediskError
from pi_app.games import registry
from pi_app.games.sheets import quoted
from pi_app.language.catalogue import code_of
from pi_app.messages import requests
from pi_app.messages.cues import FASTEST, SLOWEST, Manner
from pi_app.messages.inputs import Button
from pi_app.messages.views import SeatChoice

MOST_BYTES = 16_000
"""This holds six of the longest names with every letter escaped, with room to spare."""
BODY_S = 10.0
LAST_CREDIBLE_TIME = 4_102_444_800
"""The year 2100. A later time was given in milliseconds."""

_Short = Annotated[str, Field(max_length=40)]
_Text = Annotated[str, Field(max_length=300)]
_Drop = Annotated[int, Field(ge=1, le=12)] | Literal["spill", "sloppy"]
_Kind = TypeVar("_Kind")


class Body(BaseModel):
    """A body in which no value is converted, and an unknown field is refused."""

    model_config = ConfigDict(strict=True, extra="forbid")


class Pairing(Body):
    code: _Short
    name: _Short = ""


class PhoneName(Body):
    name: _Short


class OnView(Body):
    """An action that is refused unless `view` is the latest."""

    view: _Short
    again: bool = False
    """Whether to make the entry even if another phone has just made one."""
    id: _Short = ""
    """If it is sent again with this id, it gets the first answer and is not done twice."""

    def request(self) -> requests.Request:
        """Return what it asks of the loop. Raises `TimediskError`."""
        raise NotImplementedError


class _Play(OnView):
    do: Literal["play"]
    line: _Text

    def request(self) -> requests.Request:
        return requests.PlayLine(self.line)


class _Correct(OnView):
    do: Literal["correct"]
    drop: _Drop

    def request(self) -> requests.Request:
        return requests.CorrectCall(self.drop)


class _Mend(OnView):
    do: Literal["mend"]
    index: int
    drop: _Drop | None
    before: bool = False

    def request(self) -> requests.Request:
        return requests.MendDrop(self.index, self.drop, self.before)


class _Undo(OnView):
    do: Literal["undo"]

    def request(self) -> requests.Request:
        return requests.TakeBack()


class _Answer(OnView):
    do: Literal["answer"]
    button: Literal["A", "B"]

    def request(self) -> requests.Request:
        return requests.Answer(Button(self.button))


class _Choose(OnView):
    do: Literal["choose"]
    label: _Text

    def request(self) -> requests.Request:
        return requests.Choose(self.label)


class _Seat(Body):
    name: _Text
    colour: _Short


class _Begin(OnView):
    do: Literal["begin"]
    game: _Short
    seats: list[_Seat] = Field(default=[], max_length=12)
    options: dict[_Short, _Short] = Field(default={}, max_length=12)

    def request(self) -> requests.Request:
        seats = [SeatChoice(seat.name, seat.colour) for seat in self.seats]
        game, options = registry.named(self.game), dict(self.options)
        # A game's first name leaves the variant to the options. Any other name picks it.
        is_choice = self.game.casefold() != game.names[0]
        if is_choice and options.setdefault("game", self.game) != self.game:
            raise TimediskError("game and options name different games: give the same in both")
        return requests.BeginGame(game.heading(seats, options))


class _Offer(OnView):
    do: Literal["offer"]
    game: _Short
    offered: bool

    def request(self) -> requests.Request:
        return requests.OfferGame(self.game, self.offered)


class _Calibrate(OnView):
    do: Literal["calibrate"]

    def request(self) -> requests.Request:
        return requests.Calibrate()


class _Resume(OnView):
    do: Literal["resume"]
    number: int

    def request(self) -> requests.Request:
        return requests.ResumeGame(self.number)


class _Strike(OnView):
    do: Literal["strike"]
    number: int
    struck: bool

    def request(self) -> requests.Request:
        return requests.StrikeGame(self.number, self.struck)


class _Rename(OnView):
    do: Literal["rename"]
    name: _Text
    new_name: _Text

    def request(self) -> requests.Request:
        return requests.RenamePlayer(self.name, self.new_name)


class _Spell(OnView):
    do: Literal["spell"]
    name: _Text
    spelling: _Text

    def request(self) -> requests.Request:
        return requests.SpellName(self.name, self.spelling)


class _Unmerge(OnView):
    do: Literal["unmerge"]
    identity: _Text

    def request(self) -> requests.Request:
        return requests.UndoMerge(self.identity)


class AtAnyTime(Body):
    """A setting, which may be changed whatever the table is doing."""

    def request(self) -> requests.Request:
        raise NotImplementedError


class _Level(AtAnyTime):
    do: Literal["volume", "brightness"]
    level: Annotated[float, Field(ge=0, le=1)]

    def request(self) -> requests.Request:
        kind = requests.SetVolume if self.do == "volume" else requests.SetBrightness
        return kind(self.level)


class _Manner(AtAnyTime):
    do: Literal["manner"]
    manner: Manner

    def request(self) -> requests.Request:
        return requests.SetManner(self.manner)


class _Speed(AtAnyTime):
    do: Literal["speed"]
    level: Annotated[float, Field(ge=SLOWEST, le=FASTEST)]

    def request(self) -> requests.Request:
        return requests.SetSpeed(self.level)


class _Language(AtAnyTime):
    do: Literal["language"]
    language: _Short

    def request(self) -> requests.Request:
        try:
            return requests.SetLanguage(code_of(self.language))
        except TimediskError as error:
            raise HTTPException(400, str(error)) from error


class _Time(AtAnyTime):
    do: Literal["time"]
    seconds: Annotated[float, Field(ge=0, le=LAST_CREDIBLE_TIME)]

    def request(self) -> requests.Request:
        return requests.TellTime(self.seconds)


class VisitorRequest(Body):
    do: Literal["demo"]
    wish: _Short


_OnViews = _Play | _Correct | _Mend | _Undo | _Answer | _Choose | _Begin | _Offer | _Calibrate
_OnHistory = _Resume | _Strike | _Rename | _Spell | _Unmerge
Act = _OnViews | _OnHistory | _Level | _Manner | _Speed | _Language | _Time | VisitorRequest
ACT: TypeAdapter[Act] = TypeAdapter(Annotated[Act, Field(discriminator="do")])
PAIRING = TypeAdapter(Pairing)
PHONE_NAME = TypeAdapter(PhoneName)


async def read(request: Request, kind: TypeAdapter[_Kind]) -> _Kind:
    # No form on another site can send this type, so it backs up the check of the Origin.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "the body must be JSON: send Content-Type: application/json")
    try:
        return kind.validate_json(await asyncio.wait_for(_content(request), BODY_S))
    except ValidationError as error:
        fault = error.errors()[0]
        where = quoted(str(fault["loc"][-1])) if fault["loc"] else "the body"
        raise HTTPException(400, f"{where} is wrong: {fault['msg'][:200]}") from error
    except (TimeoutError, ClientDisconnect) as error:
        raise HTTPException(408, "the body never came: send it again") from error


async def _content(request: Request) -> bytes:
    too_large = HTTPException(413, f"the body is over {MOST_BYTES} bytes: send less")
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > MOST_BYTES:
            raise too_large
    return content
