"""The keys and types of a board file's tables, and the words for a mistake in them."""

import difflib
import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ValidationError

from pi_app.games.ficlets.board import Deck, Role
from pi_app.games.protocol import RuleError
from pi_app.games.sheets import quoted, tidy

_AMOUNT = re.compile(r"([-+]?) ?\$?([0-9]{1,9}|[0-9]{1,3}(?:,[0-9]{3}){1,2})")

# The keys are pydantic's error types, or the names of fields that must be lists or tables.
_COMPLAINTS: dict[str, str] = {
    "missing": "{key} is missing: add it, as the default board has it",
    "int_type": "{key} is {value}: give a whole number, with no point",
    "bool_type": "{key} is {value}: write true or false, with no quotes",
    "string_type": '{key} is {value}: write words, in "quotes"',
    "corners": "corners is no list: write it like [100, 500, 900, 1500]",
}
_COMPLAINTS |= dict.fromkeys(
    Role, "in [{key}], this is no section: head it [{key}], in single brackets"
)
_COMPLAINTS |= dict.fromkeys(Deck, "{key} is no deck: head each card [[{key}]], in double brackets")


def amount(text: str) -> int | None:
    """Read a whole number as people write money: 1200, $1,200, -$50."""
    found = _AMOUNT.fullmatch(text.strip())
    return int(found[1] + found[2].replace(",", "")) if found else None


def _unquoted(value: object) -> object:
    written = amount(value) if isinstance(value, str) else None
    return value if written is None else written


Fields = dict[str, Any]
_Whole = Annotated[int, BeforeValidator(_unquoted)]
_Words = Annotated[str, AfterValidator(tidy)]


# Strict, since 1.000 is one to TOML and a thousand to much of Europe.
class _Table(BaseModel, strict=True, extra="forbid"):
    @classmethod
    def check(cls, table: Fields) -> Self:
        """Validate a table whose keys may be in any letter case. Raises `RuleError`."""
        fields = Fields()
        for spelled, value in table.items():
            key = spelled.lower() if spelled.lower() in cls.model_fields else spelled
            if key in fields:
                raise RuleError(f"{key} is given in two spellings: write it in small letters")
            fields[key] = value
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            # A misspelt key comes first, since it explains a missing one.
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            raise RuleError(cls._explain(fault)) from error

    @classmethod
    def _explain(cls, fault: Mapping[str, Any]) -> str:
        key, *within = fault["loc"]
        if fault["type"] == "extra_forbidden":
            near = difflib.get_close_matches(key[:40].lower(), cls.model_fields, n=1)
            cure = f"write {near[0]}" if near else f"expected {', '.join(cls.model_fields)}"
            return f"{quoted(key)} means nothing here: {cure}"
        complaint = _COMPLAINTS.get(fault["type"]) or _COMPLAINTS[key]
        name = "a corner's sum" if key == "corners" and within else key
        return complaint.format(key=name, value=quoted(str(fault["input"])))


class VersionedTable(_Table, extra="ignore"):
    version: _Whole


class TopTable(VersionedTable, extra="forbid"):
    owner: Fields
    trader: Fields
    hunter: Fields
    conductor: Fields
    reward: list[Fields]
    risk: list[Fields]
    title: _Words = ""


class RingTable(_Table):
    side: _Whole
    money: _Whole
    corners: list[_Whole]


class CardTable(_Table):
    text: _Words
    money: _Whole = 0
    move: _Whole = 0
    jail: bool = False
