"""`timedisk play`: the real table."""

import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from firmware.errors import TimediskError
from pi_app.cli.common import (
    DataDirOption,
    JsonOption,
    LanguageOption,
    ProfileOption,
    complain,
    print_json,
)
from pi_app.cli.play_options import CameraChoice, read_players


def play(
    more_clips: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLIP", help="More video files, after --camera's first."),
    ] = None,
    camera: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE...",
            help="auto, pi, webcam, webcam:N, /dev/v4l/by-id/NAME or none; or videos, or a folder.",
        ),
    ] = None,
    profile: ProfileOption = None,
    players: Annotated[
        list[str] | None,
        typer.Option(metavar="N|NAMES", help="How many play, or who: 3, or Ada,Ben,Cy."),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="1|2|ficlets", help="Which game, instead of being asked.")
    ] = None,
    target: Annotated[
        int | None,
        typer.Option(metavar="SPOOL", help="The first target; with video files, every target."),
    ] = None,
    language: LanguageOption = None,
    data_dir: DataDirOption = None,
    json: JsonOption = False,
) -> None:
    """Referee a game at the table, or over recorded clips.

    On a PC, open the link that it prints: the page is the table's screen and buttons.
    The keys a and b are buttons too, and their capitals hold them.
    """
    from firmware.board import pi_model
    from firmware.hotspot import Hotspot
    from pi_app.announce.terminal import JsonLines, Terminal
    from pi_app.cli import laptop
    from pi_app.cli.real_table import has_speaker_or_ring, real_table
    from pi_app.dialogue.table_setup import Controls, Presets
    from pi_app.messages.inputs import Device
    from pi_app.runtime.modes import Opening
    from pi_app.runtime.program import Program
    from pi_app.runtime.service import is_a_service, power_off
    from pi_app.runtime.stick_keeper import StickKeeper
    from pi_app.settings import ASK, settings_in_force
    from pi_app.storage.data_folder import DataFolder
    from pi_app.web.hotspot_switch import HotspotSwitch
    from pi_app.web.page import Page

    choice = CameraChoice.read(camera or [], more_clips or [])
    seated = read_players(players or [])
    folder = DataFolder.find(data_dir)
    settings, faults = settings_in_force(folder.settings)
    if faults and not is_a_service():  # a service would only be restarted, silently, for ever
        raise TimediskError(" ".join(fault.reason for fault in faults))
    settings = settings.with_language(language)
    devices = real_table(folder, settings, choice, profile)
    if screen_only := laptop.is_screen_only(settings, choice):
        devices = laptop.with_the_pages_voice(devices, folder, settings)
    serves_phones = settings.web.listen == "network" and not choice.clips
    hotspot = Hotspot.installed() if serves_phones else None
    invites_phone = serves_phones and Device.BUTTONS in devices.unproven
    usual = Controls.SCREEN if screen_only else Controls.BUTTONS
    controls = Controls.PHONE if invites_phone else usual
    devices = replace(devices, controls=controls, hotspot=hotspot is not None)
    presets = Presets(players=seated, game=game, target=target, unattended=bool(choice.clips))
    wizard = Opening.LANGUAGE if settings.language == ASK else Opening.WIZARD
    scratch = ExitStack()
    if choice.clips and data_dir is None:  # a game on film is no part of the table's history
        elsewhere = DataFolder(Path(scratch.enter_context(tempfile.TemporaryDirectory())))
        folder.journal, folder.seats = elsewhere.journal, elsewhere.seats
    with (
        scratch,
        Program(
            folder,
            devices,
            settings=settings,
            presets=presets,
            profile=profile,
            listeners=[
                JsonLines() if json else Terminal(),
                *([HotspotSwitch(hotspot)] if hotspot else []),
                *([] if choice.clips else [StickKeeper(folder)]),
            ],
            must_play=is_a_service(),
            opening=Opening.GAME if profile or players or choice.clips else wizard,
        ) as program,
    ):
        program.report(faults)
        fast, page = bool(choice.clips) and not has_speaker_or_ring(devices, settings), None
        if not fast and settings.web.listen != "off":
            shown = (
                devices.configured - devices.unproven - ({Device.BUTTONS} if screen_only else set())
            )
            page = Page(folder, settings, shown, profile=profile, may_speak=devices.page_may_speak)
            if page.address and not json:
                print(f"The phone page is at {page.address.url} (`timedisk pair` gives a code).")
                if screen_only:
                    laptop.print_link(page)
        program.run(fast=fast, page=page)
    ending = program.ending
    if program.unsaved:
        complain(f"This play could not be saved in {folder.path}, so keep a copy of it:")
        print(*program.unsaved, sep="\n", end="", file=sys.stderr, flush=True)
    if ending.restarts and not (ending.stopped or is_a_service()):  # systemd restarts a service
        play(more_clips, camera, profile, language=language, data_dir=data_dir, json=json)
    elif json:
        print_json(program.state())
    if ending.shut_down and is_a_service() and pi_model():
        power_off()
    if program.unsaved:
        raise typer.Exit(1)
