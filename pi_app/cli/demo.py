"""`timedisk demo`: the same program as `play`, on the simulated table."""

from typing import Annotated

import typer

from pi_app.cli.common import DataDirOption, JsonOption, LanguageOption, print_json

PROFILE = "demo.json"
"""The demo has its own profile, since --data-dir may hold that of a real board."""


def demo(
    players: Annotated[
        int, typer.Option(metavar="N", help="How many play: 1 to 6. Ficlets takes 1 to 4.")
    ] = 3,
    game: Annotated[
        str,
        typer.Option(
            metavar="1|2|ficlets",
            help="Game 2 has the Endgame. Ficlets is a history game about slavery.",
        ),
    ] = "1",
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed, another evening.")] = 0,
    rounds: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            help="The players tire after this many. In Ficlets the companion then rolls.",
        ),
    ] = 2,
    fast: Annotated[
        bool, typer.Option("--fast", help="Run on simulated time, with no sound or page.")
    ] = False,
    language: LanguageOption = None,
    data_dir: DataDirOption = None,
    json: JsonOption = False,
) -> None:
    """Watch simulated people teach the wizard their board, and then play on it.

    The referee knows only the camera's pictures and the levels of its pins, and the players only
    what it says. Unless it is --fast, a browser can watch and join in, and it goes on for as long
    as one does. Without --data-dir, nothing is kept.
    """
    from pi_app.dialogue.table_setup import Presets, TableSetup
    from pi_app.games import registry

    registry.named(game).check(TableSetup(presets=Presets(players=players, game=game)))

    from pi_app.cli.demo_runner import Demo

    runner = Demo(
        players=players,
        game=game,
        seed=seed,
        rounds=rounds,
        fast=fast,
        json=json,
        language=language,
    )
    state = runner.run(data_dir, PROFILE)
    if json:
        print_json(state)
