"""`timedisk pair`: the phone page's address and code, and the phones that have used it."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import DataDirOption, JsonOption, print_json


def pair(
    revoke: Annotated[
        str | None, typer.Option(metavar="ID|all", help="Unpair this phone, or all of them.")
    ] = None,
    data_dir: DataDirOption = None,
    json: JsonOption = False,
) -> None:
    """Show the phone page's address, and a code that pairs a phone with it."""
    from pi_app.announce.terminal import SafeStdout
    from pi_app.settings import settings_in_force
    from pi_app.storage.data_folder import DataFolder
    from pi_app.web.address import Address
    from pi_app.web.pairing import CODE_S, Pairings

    folder = DataFolder.find(data_dir)
    pairings = Pairings(folder.pairing)
    answer: dict[str, object] = {}
    lines = []
    if revoke is not None:
        pairings.revoke(revoke)
    else:
        # A mistake in the file does not stop the service's page, so it must not stop pairing.
        web = settings_in_force(folder.settings)[0].web
        if web.listen == "off":
            raise TimediskError(
                f'The phone page is off. Set web.listen to "network" in {folder.settings}.'
            )
        address, code = Address(web.port, loopback=web.listen == "loopback"), pairings.invite()
        answer = {"address": address.url, "code": code}
        if not json:
            _draw_qr(address.link(code))
        lines = [
            f"While the table is on, scan this, or open {address.url}",
            f"and enter {code[:3]} {code[3:]}. The code is good for {CODE_S // 60} minutes.",
            "",
        ]

    phones = pairings.phones()
    if json:
        print_json(answer | {"phones": [p.model_dump(exclude={"version"}) for p in phones]})
        return
    lines.append("Paired; --revoke ID unpairs one:" if phones else "No phone is paired.")
    lines += [f"  {phone.id}  {phone.paired[:10]}  {phone.name}" for phone in phones]
    screen = SafeStdout()
    for line in lines:
        screen.line(line)


def _draw_qr(link: str) -> None:
    import segno

    qr = segno.make_qr(link)
    with suppress(UnicodeEncodeError):
        "\N{UPPER HALF BLOCK}\N{LOWER HALF BLOCK}\N{FULL BLOCK}".encode(sys.stdout.encoding)
        qr.terminal(sys.stdout, compact=True, border=2)
        return
    qr.terminal(sys.stdout, border=2)
