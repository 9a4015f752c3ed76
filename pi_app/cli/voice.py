"""`timedisk voice`: choose the table's language, and fetch its voice."""

from importlib.util import find_spec
from typing import Annotated

import typer

from pi_app.cli.common import DataDirOption


def voice(
    language: Annotated[
        str | None,
        typer.Argument(metavar="CODE", help="First make this the table's language, such as de."),
    ] = None,
    data_dir: DataDirOption = None,
) -> None:
    """Fetch Piper's voice for the table's language, unless it is there and whole."""
    from firmware.voice.download import download
    from firmware.voice.piper_voice import why_piper_is_missing
    from pi_app.language.catalogue import code_of
    from pi_app.real_devices import piper_model
    from pi_app.settings import change_setting, load_settings
    from pi_app.storage.data_folder import DataFolder

    folder = DataFolder.find(data_dir)
    if language is None:
        settings = load_settings(folder.settings)
    else:
        settings = change_setting(folder.settings, "language", code_of(language))
        print(f"The table's language is now {settings.language_code}.")
    model = piper_model(settings, folder, settings.language_code)
    if not model:
        print("espeak-ng speaks, since Piper has no voice for this language.")
    elif not find_spec("piper"):
        print(f"espeak-ng speaks. {why_piper_is_missing(model)}")
    else:
        print(f"Getting the voice {model.stem} ready.")
        download(model)
        print("It speaks.")
