"""`pencilgames history`: the games that were finished at this keyboard."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from pencilgames.cli.app import app

if TYPE_CHECKING:
    from pencilgames.client.state.profile import KeptGame


@app.command()
def history(
    game: Annotated[str | None, typer.Argument(help="Only the games of this kind.")] = None,
    json: Annotated[bool, typer.Option("--json", help="Print an object with `games`.")] = False,
) -> None:
    """List your finished games."""
    from json import dumps

    from pencilgames.client.ui.kept_games import against, when
    from pencilgames.client.ui.wording import title_of
    from pencilgames.protocol.games import find_game
    from pencilgames.protocol.text import printable

    name = game and find_game(game).name
    numbered = [(n, kept) for n, kept in enumerate(kept_games(), 1) if name in (None, kept.game)]
    if json:
        print(dumps({"games": [_as_json(number, kept) for number, kept in reversed(numbered)]}))
        return
    for number, kept in numbered:
        line = f"{number:>4}  {when(kept)}  {title_of(kept.game):17}  {kept.result} {against(kept)}"
        print(printable(line))
    if not numbered:
        print("No games yet. Each game that you finish is kept here.")
    elif sys.stdout.isatty():
        print("`pencilgames replay` opens the latest, and `pencilgames replay NUMBER` any other.")


def kept_games() -> "list[KeptGame]":
    """The oldest first. What could not be read is named on standard error."""
    from pencilgames.client.state.memory import Memory
    from pencilgames.client.state.profile import Profile

    games = (profile := Profile(Memory().folder)).games()
    if profile.problem:
        print(f"pencilgames: {profile.problem}", file=sys.stderr)
    return games


def _as_json(number: int, kept: "KeptGame") -> dict[str, object]:
    from msgspec import to_builtins

    fields = ("game", "ended", "players", "seat", "level", "result", "outcome", "record")
    return {"number": number} | {name: to_builtins(getattr(kept, name)) for name in fields}
