"""What the table says about its page."""

from pi_app.dialogue.phrasing import number
from pi_app.language.text import _, joined, pgettext, secret

NO_PORT = _("The phone page is not working. Choose another port for it in the settings.")
LEAVING = _("I am going back to the usual Wi-Fi.")
NETWORK_UP = _("My own network is on. Join it, and turn off the phone's mobile data.")
NETWORK_DOWN = _("My own network is off.")
NOT_UP = _("I could not start my own network. My Wi-Fi country may not be set.")
NOT_DOWN = _("I could not stop my own network. Shut me down and start me again.")

_DIGITS = (pgettext("number", "zero"), *map(number, range(1, 10)))


def where(host: str, port: int) -> str:
    first, *others = map(_spelled, host.split("."))
    address = joined(first, *(_("dot, {part}", part=part) for part in others), by=", ")
    spelled = _("{address}, colon, {port}.", address=address, port=_spelled(str(port)))
    return joined(_("Open this address in your phone's browser."), spelled)


def code(digits: str) -> str:
    return _("The code is {digits}. Once more, the code is {digits}.", digits=_in_threes(digits))


def own_network(password: str) -> str:
    return _(
        "I am starting my own Wi-Fi network, called time disk. "
        "Its password is {digits}. Once more, the password is {digits}.",
        digits=_in_threes(password),
    )


def _in_threes(digits: str) -> str:
    threes = (_spelled(digits[at : at + 3]) for at in range(0, len(digits), 3))
    return secret(joined(*threes, by=", "))


def _spelled(text: str) -> str:
    return joined(*(_DIGITS[int(digit)] for digit in text)) if text.isdecimal() else text
