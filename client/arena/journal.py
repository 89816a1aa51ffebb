"""A run's folder: a line for each game played, so that it can resume, and the records of losses.

`games.jsonl` starts with a `_JournalHeader`, and then has a `GameResult` for each game, in order.
What a seed gives in `Match.fixture` is part of the format too. An empty file
`finished` marks a run's end.
"""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from pencilgames.client.arena.game_runner import GameResult, PlayedGame
from pencilgames.client.arena.match import Match
from pencilgames.client.runner.spec import Spec
from pencilgames.client.state.memory import Memory
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.record import write_record

FORMAT = 1
_GAMES, _DONE = "games.jsonl", "finished"


class _JournalVersion(msgspec.Struct):
    version: int


class _JournalHeader(_JournalVersion):
    seed: int
    settings: dict[str, Any]


class Journal:
    """`earlier` holds the games that were played before this run began."""

    def __init__(self, folder: Path, file: BinaryIO, seed: int, earlier: list[GameResult]) -> None:
        self.folder, self.seed, self.earlier = folder, seed, earlier
        self._file = file

    def add(self, results: Sequence[GameResult]) -> None:
        self._file.write(msgspec.json.Encoder().encode_lines(results))
        self._file.flush()

    def record_path(self, index: int) -> Path:
        return self.folder / f"game-{index + 1}.txt"

    def keep(self, index: int, game: PlayedGame, names: Sequence[str]) -> None:
        """Save a game's record, with what its bots printed and their tracebacks beside it."""
        assert game.record
        path = self.record_path(index)
        path.write_text(write_record(game.record), encoding="utf-8", errors="replace")
        parts = [f"{names[bot]} printed:\n{text}" for bot, text in game.printed.items()]
        for fault in game.result.faults:
            name = names[game.result.bots[fault.seat]]
            parts.append(f"{name} forfeited: {fault.reason}\n{fault.traceback}")
        if parts:
            path.with_suffix(".log").write_text("\n".join(parts), "utf-8", errors="replace")

    def finish(self) -> None:
        (self.folder / _DONE).touch()


@contextmanager
def open_journal(match: Match, folder: Path | None, fresh: bool) -> Iterator[Journal]:
    """In `folder`; or else in that of this very match's last run if unfinished, or a new one."""
    settings, memory = _settings(match), Memory()
    with ExitStack() as held:
        try:
            if folder is None:
                folder = _own_folder(memory, settings, fresh, held)
            elif not memory.claim(str(folder.resolve()), held):
                raise Failure(f"Another run is using {folder}. Choose another --out.")
            elif fresh and (folder / _GAMES).exists():
                raise Failure(f"{folder} holds a run already. Choose another --out, or delete it.")
            folder.mkdir(parents=True, exist_ok=True)
            file = held.enter_context(open(folder / _GAMES, "a+b"))
            yield Journal(folder, file, *_read(file, match, settings))
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            where = error.filename or folder
            raise Failure(f"Cannot write {where}: {error.strerror}. Try another --out.") from None


def _own_folder(memory: Memory, settings: dict[str, Any], fresh: bool, held: ExitStack) -> Path:
    mark = hashlib.sha256(msgspec.json.encode(settings)).hexdigest()[:6]
    home, stem = memory.folder / "arena", f"{settings['game']}-{mark}"
    endings = (path.name.removeprefix(f"{stem}-") for path in home.glob(f"{stem}-*"))
    number = max((int(ending) for ending in endings if ending.isdecimal()), default=1)
    while True:
        folder = home / f"{stem}-{number}"
        used = (folder if fresh else folder / _DONE).exists()
        if not used and memory.claim(str(folder.resolve()), held):
            return folder
        number += 1


def _settings(match: Match) -> dict[str, Any]:
    """All that decides the games, the contents of the bots' own files included."""
    files = hashlib.sha256()
    for entrant in match.entrants:
        for word in entrant.words if isinstance(entrant, Spec) else ():
            with suppress(OSError):
                files.update(Path(word).read_bytes() if Path(word).is_file() else b"")
    chosen = ("seed", "seats", "gauntlet", "openings", "move_time", "level_time", "sprt")
    settings = {"game": match.rules.name, "bots": match.names, "options": match.resolved}
    settings |= {name: getattr(match, name) for name in chosen} | {"files": files.hexdigest()}
    return msgspec.json.decode(msgspec.json.encode(settings), type=dict[str, Any])


def _read(file: BinaryIO, match: Match, settings: dict[str, Any]) -> tuple[int, list[GameResult]]:
    file.seek(0)
    data = file.read()
    if not data:
        return _begin(file, match, settings), []
    damaged = Failure(f"{file.name} is damaged. Move it away to start afresh.")
    first, _, rest = data.partition(b"\n")
    whole = rest[: rest.rfind(b"\n") + 1]  # a kill can cut the last line short
    try:
        if msgspec.json.decode(first, type=_JournalVersion).version > FORMAT:
            raise Failure(f"{file.name} is from a newer pencilgames. Upgrade, or move it away.")
        header = msgspec.json.decode(first, type=_JournalHeader)
        results = msgspec.json.Decoder(GameResult).decode_lines(whole)
    except (msgspec.DecodeError, ValueError):
        raise damaged from None
    if not results:  # as when a bot could not be loaded, and has now been mended
        return _begin(file, match, settings), []
    if changed := [name for name in settings if header.settings.get(name) != settings[name]]:
        raise Failure(
            f"{file.name} holds a run that differs in: {', '.join(changed)}. Choose another --out."
        )
    seeded = replace(match, seed=header.seed)
    if not all(result.fits(seeded.fixture(index).bots) for index, result in enumerate(results)):
        raise damaged
    file.truncate(len(data) - len(rest) + len(whole))
    return header.seed, results


def _begin(file: BinaryIO, match: Match, settings: dict[str, Any]) -> int:
    """Start the file again, and return the run's seed."""
    seed = secrets.randbelow(10**6) if match.seed is None else match.seed
    file.truncate(0)
    file.write(msgspec.json.encode(_JournalHeader(FORMAT, seed, settings)) + b"\n")
    file.flush()
    return seed
