"""`pencilgames arena`: bots against each other, offline."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from pencilgames.cli.app import app


@app.command()
def arena(
    game: Annotated[str, Argument(metavar="GAME")],
    bots: Annotated[
        list[str], Argument(metavar="BOT BOT...", help="Levels, .py files or exec:COMMANDs.")
    ],
    games: Annotated[
        int | None, Option(min=1, metavar="N", help="Games in all.  [default: about 100]")
    ] = None,
    seed: Annotated[
        int | None, Option(min=-(2**63), max=2**63 - 1, metavar="S", help="Repeats a run.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A house rule. May be repeated.")
    ] = None,
    seats: Annotated[int, Option(metavar="N", help="Players in each game.")] = 2,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="The first bot meets the rest, not all meet all.")
    ] = False,
    openings: Annotated[
        int, Option(min=0, metavar="N", help="Start each pair of games with N random moves.")
    ] = 0,
    move_time: Annotated[
        float, Option(metavar="SECONDS", help="A slower move by your bot forfeits.")
    ] = 5,
    level_time: Annotated[
        float, Option(metavar="SECONDS", help="What a built-in level may spend on a move.")
    ] = 1,
    sprt: Annotated[
        bool, Option("--sprt", help="Stop once it is clear whether the first bot is stronger.")
    ] = False,
    elo0: Annotated[float, Option(metavar="ELO", help="For --sprt: a gain that is none.")] = 0,
    elo1: Annotated[float, Option(metavar="ELO", help="For --sprt: a gain worth having.")] = 20,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Games at once.  [default: one a core]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for the run and its lost games.")
    ] = None,
    keep: Annotated[int, Option(min=0, metavar="N", help="Lost games to save for a bot.")] = 100,
    fresh: Annotated[bool, Option("--fresh", help="Do not resume an interrupted run.")] = False,
    prints: Annotated[bool, Option("--prints", help="Show what the bots print.")] = False,
) -> None:
    """Play bots against each other, and rate them.

    Two bots play a match, and more a round robin. Your bots run with your rights: this is not a
    sandbox.
    """
    from contextlib import closing

    import msgspec

    from pencilgames.client.arena.match import Match
    from pencilgames.client.arena.run import run_arena
    from pencilgames.client.arena.show import ProgressBar, report_text
    from pencilgames.client.arena.stats import Sprt
    from pencilgames.protocol.errors import Failure
    from pencilgames.protocol.options import read_options

    if not sprt and Sprt(elo0, elo1) != Sprt():
        raise Failure("--elo0 and --elo1 are for the sequential test. Add --sprt.")
    match = Match(
        game,
        bots,
        games=games,
        seed=seed,
        seats=seats,
        options=read_options(option or ()),
        gauntlet=gauntlet,
        openings=openings,
        move_time=move_time,
        level_time=level_time,
        sprt=Sprt(elo0, elo1) if sprt else None,
    )
    with closing(ProgressBar(match, prints)) as bar:
        report = run_arena(match, jobs=jobs, folder=out, fresh=fresh, keep=keep, observer=bar)
    if json:
        print(msgspec.json.format(msgspec.json.encode(report)).decode(), flush=True)
    else:
        print(report_text(match, report), flush=True)
    if bar.has_hidden_prints:
        print("To see what the bots print, add --prints.", file=sys.stderr)
    if not report.finished:
        less = " without --fresh" if fresh else ""
        print(f"Interrupted. Run the same command{less} to resume.", file=sys.stderr)
        raise typer.Exit(130)
