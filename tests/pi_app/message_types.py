"""A test for mypy, which fails on an unused `ignore`: each of these lines must stay an error."""

from pi_app.games.roulette import words
from pi_app.language.text import _
from pi_app.messages.inputs import Tick
from pi_app.messages.part import Part, Post
from pi_app.messages.requests import SetVolume


def a_string_is_no_message(part: Part, post: Post) -> None:
    part.step(0, Tick())
    part.step(0, "seven")  # type: ignore[arg-type]
    post("seven")  # type: ignore[arg-type]


def a_request_may_be_posted_but_no_part_hears_it(part: Part, post: Post) -> None:
    post(SetVolume(0.2))
    part.step(0, SetVolume(0.2))  # type: ignore[arg-type]


def a_text_cannot_be_changed_as_a_plain_string_is() -> list[str]:
    return [
        _("Yes") + ".",  # type: ignore[misc]
        "Well, " + words.joins("Ada"),  # type: ignore[list-item]
        _("Yes").format(),  # type: ignore[misc]
        _("Yes").capitalize(),  # type: ignore[misc]
    ]
