"""`pencilgames rules`: how to play."""

from typing import Annotated

import typer

from pencilgames.cli.app import app


@app.command()
def rules(
    game: Annotated[str | None, typer.Argument(help="Without one, lists the games.")] = None,
) -> None:
    """Show a game's rules, notation and options."""
    import shutil
    import textwrap

    from pencilgames.protocol.games import GAMES, find_game
    from pencilgames.protocol.options import Number

    width = max(40, min(shutil.get_terminal_size().columns, 80))

    def table(rows: dict[str, str]) -> str:
        margin = max(map(len, rows)) + 4
        return "\n".join(
            textwrap.fill(
                text,
                width,
                initial_indent=f"  {name}".ljust(margin),
                subsequent_indent=" " * margin,
            )
            for name, text in rows.items()
        )

    if game is None:
        print(table({each.name: f"{each.title}. {each.summary}" for each in GAMES.values()}))
        print("\nFor one game's rules: pencilgames rules GAME")
        return
    chosen = find_game(game)
    options = {o.name + "=N" * isinstance(o, Number): o.help for o in chosen.options}
    options["first=SEAT"] = "Who opens: a seat counted from 0, or random."
    for paragraph in (chosen.title, *chosen.rules.split("\n\n"), f"Moves: {chosen.notation}"):
        print(textwrap.fill(paragraph, width, break_on_hyphens=False), end="\n\n")
    print(f"Options, each given with --option:\n{table(options)}\n")
    print(f"To play: pencilgames play {chosen.name}")
