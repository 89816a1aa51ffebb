"""`pencilgames replay`: step through a saved game, or check it."""

import codecs
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pencilgames.cli.app import app
from pencilgames.cli.play import Ascii, Plain, run_client
from pencilgames.protocol.errors import Failure

if TYPE_CHECKING:
    from pencilgames.protocol.record import Record

_LARGEST = 4 << 20


@app.command()
def replay(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A game's record.", readable=False)],
    verify: Annotated[
        bool, typer.Option("--verify", help="Only check its moves, its result and its luck.")
    ] = False,
    review: Annotated[
        bool, typer.Option("--review", help="Have the engine point out the mistakes.")
    ] = False,
    plain: Plain = False,
    ascii: Ascii = False,
) -> None:
    """Step through a saved game on its board."""
    from pencilgames.client.ui.playback import Playback
    from pencilgames.client.ui.wording import listed

    record = load_record(file)
    playback = Playback(record, reviewed=review)
    if not verify:
        return run_client(context, lambda ui: ui.show_replay(playback), None, plain, ascii)
    luck = " The seed matches its hash." if record.seed_hash else ""
    game = f"{playback.game.title} between {listed(record.players)}"
    print(f"Verified: {game} follows the rules. {playback.result()}.{luck}")
    return None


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
    try:
        with file.open("rb") as source:
            data = source.read(_LARGEST + 1)
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}. Name a saved game.") from None
    if len(data) > _LARGEST:
        raise Failure(f"{file} is too large to be a game's record. Name a saved game.")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")
