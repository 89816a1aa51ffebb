"""What is kept of the person at this keyboard: their finished games, settings and practice.

`games.jsonl` has a line for each game, and is only ever added to. Each line carries its own
version and is read by itself, so a damaged one costs no other.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from pencilgames.client.state.setup import Setup
from pencilgames.protocol.files import MIB, read_limited
from pencilgames.protocol.game import Outcome

FORMAT = 1

_LOCK_SECONDS = 2
#: Room for some 200,000 games.
_LARGEST = 256 * MIB
_YEAR_3000 = 32_503_680_000


class KeptGame(msgspec.Struct, frozen=True):
    """A finished game, in which the person had `seat`. `ended` is in seconds since 1970."""

    version: int
    #: The same whenever the same game is fetched, so that it is kept once.
    key: str
    game: str
    ended: Annotated[float, msgspec.Meta(ge=0, le=_YEAR_3000)]
    players: tuple[str, ...]
    seat: int
    outcome: Outcome
    #: The text that `read_record` reads.
    record: str
    #: The computer's level, in a game for two that was played against it from the start.
    level: str | None = None

    def __post_init__(self) -> None:
        if not all(0 <= seat < len(self.players) for seat in (self.seat, *self.outcome.winners)):
            raise ValueError("it names a seat that has no player")

    @property
    def result(self) -> Literal["won", "tied", "lost"]:
        winners = self.outcome.winners
        return "won" if self.seat in winners else "lost" if winners else "tied"


class ProfileNotes(msgspec.Struct):
    version: int
    #: The new-game form as it was last used, by the form's title and the game.
    setups: dict[str, Setup] = {}
    #: The games whose guided game has been finished.
    lessons: list[str] = []
    #: By game, the keys of the puzzles that have been solved.
    puzzles: dict[str, list[str]] = {}
    #: The keys of the kept games that have no puzzle left in them.
    searched: list[str] = []


class Profile:
    """The two files, shared safely by any number of clients.

    A fault in them never stops play. `problem` says what the latest one was.
    """

    def __init__(self, folder: Path) -> None:
        self.games_path, self.notes_path = folder / "games.jsonl", folder / "profile.json"
        self.problem = ""

    def games(self) -> list[KeptGame]:
        """The oldest first."""
        games, unread = [], []
        for number, line in enumerate(self._read(self.games_path).split(b"\n"), 1):
            with suppress(ValueError, RecursionError, msgspec.DecodeError):
                if not line.strip():
                    continue
                if (game := msgspec.json.decode(line, type=KeptGame)).version <= FORMAT:
                    games.append(game)
                    continue
            unread.append(number)
        if unread:
            more = f", and so are {len(unread) - 1} more" * (len(unread) > 1)
            self.problem = (
                f"Line {unread[0]} of {self.games_path} is damaged or from a newer pencilgames. "
                f"It is left out{more}."
            )
        return games

    def keep(self, game: KeptGame) -> None:
        """Add a game, unless it is there already."""
        path = self.games_path
        with self._noting_errors(path), self._lock():
            data = self._read(path)
            if b'"key":%s' % msgspec.json.encode(game.key) not in data:
                cut_short = data[-1:] not in (b"", b"\n")
                _write(path, "ab", b"\n" * cut_short + msgspec.json.encode(game) + b"\n")

    def notes(self) -> ProfileNotes:
        return self._read_notes() or ProfileNotes(FORMAT)

    def change(self, edit: Callable[[ProfileNotes], object]) -> None:
        """Read the notes, `edit` them and write them back. An unreadable file is moved aside."""
        path = self.notes_path
        with self._noting_errors(path), self._lock():
            if not (notes := self._read_notes()):
                path.replace(path.with_suffix(".unreadable"))
                notes = ProfileNotes(FORMAT)
            edit(notes)
            _write(path.with_suffix(".new"), "wb", msgspec.json.encode(notes) + b"\n")
            path.with_suffix(".new").replace(path)

    def _read_notes(self) -> ProfileNotes | None:
        if not (data := self._read(self.notes_path)):
            return ProfileNotes(FORMAT)
        with suppress(ValueError, RecursionError, msgspec.DecodeError):
            if (notes := msgspec.json.decode(data, type=ProfileNotes)).version <= FORMAT:
                return notes
        return None

    def _read(self, path: Path) -> bytes:
        try:
            return read_limited(path, _LARGEST).removeprefix(b"\xef\xbb\xbf")
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            self.problem = f"Cannot read {path}: {error.strerror}."
        return b""

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        self.games_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.notes_path.with_suffix(".lock"), timeout=_LOCK_SECONDS)

    @contextmanager
    def _noting_errors(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (OSError, NotImplementedError) as error:  # the latter where files cannot be locked
            self.problem = f"Cannot write {path}: {getattr(error, 'strerror', None) or error}."


def _write(path: Path, mode: Literal["ab", "wb"], data: bytes) -> None:
    with open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
