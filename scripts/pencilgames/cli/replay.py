"""`pencilgames replay`: step through a saved game, or check it."""

import codecs
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pencilgames.cli.app import app
from pencilgames.cli.play import Ascii, Plain, run_client
from pencilgames.protocol.errors import Failure

if TYPE_CHECKING:
    from pencilgames.protocol.record import Record


@app.command()
def replay(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A game's record, or its number in `history`. Without one, your latest game.",
            readable=False,
        ),
    ] = None,
    verify: Annotated[
        bool, typer.Option("--verify", help="Only check its moves, its result and its luck.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Graph the chances, and grade the errors.")
    ] = False,
    plain: Plain = False,
    ascii: Ascii = False,
) -> None:
    """Step through a saved game on its board."""
    from pencilgames.client.ui.playback import Playback
    from pencilgames.client.ui.replaying import replay_game
    from pencilgames.client.ui.wording import listed

    if file is None or (re.fullmatch("[0-9]{1,9}", str(file)) and not file.exists()):
        record, seat = _load_kept(int(str(file)) if file else None)
    else:
        record, seat = load_record(file), 0
    playback = Playback(record, reviewed=review, seat=seat)
    if not verify:
        return run_client(context, lambda ui: replay_game(ui, playback), None, plain, ascii)
    luck = " The seed matches its hash." if record.seed_hash else ""
    game = f"{playback.game.title} between {listed(record.players)}"
    print(f"Verified: {game} follows the rules. {playback.result()}.{luck}")
    return None


def _load_kept(number: int | None) -> "tuple[Record, int]":
    """A kept game and the person's seat in it. With no number, the latest that can be read."""
    from pencilgames.cli.history import kept_games
    from pencilgames.client.ui.kept_games import record_of

    games = kept_games()
    if number is not None:
        if not 1 <= number <= len(games):
            raise Failure(f"There is no game or file {number}. `pencilgames history` lists games.")
        return record_of(games[number - 1]), games[number - 1].seat
    for kept in reversed(games):
        try:
            return record_of(kept), kept.seat
        except Failure as failure:
            print(f"pencilgames: A later game is left out. {failure}", file=sys.stderr)
    raise Failure("You have finished no game yet. Play one, or name a file: replay FILE.")


def load_record(file: Path) -> "Record":
    """Read a record from a file and verify it. Raises `Failure`."""
    from pencilgames.protocol.record import BadRecord, read_record, verify

    try:
        record = read_record(_read(file))
        verify(record)
    except BadRecord as fault:
        raise Failure(f"{file}: {fault}") from None
    return record


def _read(file: Path) -> str:
    """The text, in whichever encoding an editor is likely to have saved it."""
    from pencilgames.protocol.files import read_limited
    from pencilgames.protocol.record import LARGEST_RECORD

    try:
        data = read_limited(file, LARGEST_RECORD)
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}. Name a saved game.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
