"""What `pencilgames bot new` writes: the file here with the game's name, or `general`."""

from importlib.resources import files
from pathlib import Path

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.game import AnyGame


def write_starter(game: AnyGame, path: Path) -> None:
    own = files(__name__) / f"{game.name}.py"
    text = (own if own.is_file() else files(__name__) / "general.py").read_text(encoding="utf-8")
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Failure(
            f"{path} exists. Name another: pencilgames bot new {game.name} FILE"
        ) from None
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}. Name another file.") from None
