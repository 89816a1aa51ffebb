"""A run's folder: a line for each game played, so that it can resume, and the games' records.

`games.jsonl` starts with a `_JournalHeader`, and then has a `GameResult` for each game, in order.
The schedule, and what a seed gives in `luck`, are part of the format too. A file `finished` marks
a run's end, and holds its seed. Until then a drawn seed is kept away from the folder, in the user's
state folder. In format 1 the header holds the seed, and `finished` is empty.
"""

import hashlib
import os
import secrets
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec

from pencilgames.client.arena.game_runner import GameResult, PlayedGame
from pencilgames.client.arena.luck import SEED_LIMIT
from pencilgames.client.arena.match import RUN_FORMAT, Match
from pencilgames.client.runner.spec import Spec
from pencilgames.client.state.memory import Memory
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.files import MIB, read_limited
from pencilgames.protocol.record import write_record

_GAMES, _DONE = "games.jsonl", "finished"
_LARGEST = 1024 * MIB


class _JournalVersion(msgspec.Struct):
    version: int


class _JournalHeader(_JournalVersion, omit_defaults=True):
    settings: dict[str, Any]
    seed_hash: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]*$", max_length=64)] = ""
    seed: int | None = None


class Journal:
    """`match` has the run's seed and format, and `earlier` the games that it has played before."""

    def __init__(
        self, folder: Path, file: BinaryIO, match: Match, settings: dict[str, Any]
    ) -> None:
        self.folder, self._file, self._drawn = folder, file, match.seed is None
        self.earlier: list[GameResult] = []
        self._length = 0
        self.match = self._read(match, settings) or self._begin(match, settings)

    def damaged(self) -> Failure:
        return Failure(f"{self._file.name} is damaged. Move it away to start afresh.")

    def _read(self, match: Match, settings: dict[str, Any]) -> Match | None:
        """None if no game was played, as when a bot could not be loaded and is now mended."""
        name, found = self._file.name, os.fstat(self._file.fileno())
        if not stat.S_ISREG(found.st_mode) or found.st_size > _LARGEST:
            raise self.damaged()
        self._file.seek(0)
        if not (first := self._file.readline(MIB)):
            return None
        try:
            if msgspec.json.decode(first, type=_JournalVersion).version > RUN_FORMAT:
                raise Failure(f"{name} is from a newer pencilgames. Upgrade, or move it away.")
            header = msgspec.json.decode(first, type=_JournalHeader)
            rest = self._file.read()
            whole = rest[: rest.rfind(b"\n") + 1]  # a kill can cut the last line short
            self.earlier = msgspec.json.Decoder(GameResult).decode_lines(whole)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise self.damaged() from None
        if not self.earlier:
            return None
        self._length, then = len(first) + len(whole), header.settings
        if header.version > 1:
            match.check_games()
            match = replace(match, seed=self._find_seed(header) if self._drawn else match.seed)
            same = match.luck.commitment() == header.seed_hash
            then = then | {"seed": settings["seed"] if same else header.seed_hash}
        else:
            match = replace(match, seed=header.seed, run_format=1)
        if changed := [key for key in settings | then if then.get(key) != settings.get(key)]:
            raise Failure(
                f"{name} holds a run that differs in: {', '.join(changed)}. Choose another --out."
            )
        return match

    def _find_seed(self, header: _JournalHeader) -> int:
        for path in (_seed_path(header.seed_hash), self.folder / _DONE):
            with suppress(OSError, ValueError):
                return int(read_limited(path, 100))
        raise Failure(
            f"The seed of the run in {self.folder} is not on this machine, or was given with "
            "--seed. Give it again, or choose another --out."
        )

    def _begin(self, match: Match, settings: dict[str, Any]) -> Match:
        match.check_games()
        match = replace(match, seed=secrets.randbelow(SEED_LIMIT) if self._drawn else match.seed)
        shown = {name: value for name, value in settings.items() if name != "seed"}
        line = msgspec.json.encode(_JournalHeader(RUN_FORMAT, shown, match.luck.commitment()))
        self._file.truncate(0)
        self._length = self._file.write(line + b"\n")
        self._file.flush()
        return match

    def continue_run(self) -> None:
        """Call before any bot starts. Where the seed cannot be put aside, only --seed resumes."""
        self._file.truncate(self._length)
        if self.match.run_format == 1:
            return
        with suppress(OSError):
            if self._drawn or (self.folder / _DONE).exists():
                path = _seed_path(self.match.luck.commitment())
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _write_seed(path, self.match.seed)
            (self.folder / _DONE).unlink(missing_ok=True)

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
        if self.match.run_format == 1:
            (self.folder / _DONE).touch()
            return
        _write_seed(self.folder / _DONE, self.match.seed)
        with suppress(OSError):
            _seed_path(self.match.luck.commitment()).unlink()


def _seed_path(seed_hash: str) -> Path:
    return Memory().folder / "arena-seeds" / seed_hash


def _write_seed(path: Path, seed: int | None) -> None:
    draft = path.with_suffix(".new")
    draft.write_text(f"{seed}\n")
    draft.replace(path)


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
            elif fresh and (folder / _GAMES).exists() and (folder / _GAMES).stat().st_size:
                raise Failure(f"{folder} holds a run already. Choose another --out, or delete it.")
            folder.mkdir(parents=True, exist_ok=True)
            file = held.enter_context(open(folder / _GAMES, "a+b"))
            yield Journal(folder, file, match, settings)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            where = error.filename or folder
            raise Failure(
                f"Cannot write {where}: {error.strerror or 'it is not a file'}. Try another --out."
            ) from None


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
        for path in _own_files(entrant) if isinstance(entrant, Spec) else ():
            with suppress(OSError), open(path, "rb") as file:
                while part := file.read(MIB):
                    files.update(part)
    chosen = ("seed", "seats", "gauntlet", "openings", "move_time", "level_time", "sprt")
    settings = {"game": match.rules.name, "bots": match.names, "options": match.resolved}
    settings |= {name: getattr(match, name) for name in chosen} | {"files": files.hexdigest()}
    # Only where they are used, since a run of format 1 is found by the hash of its settings.
    later: dict[str, Any] = {"cpu_time": match.cpu_time, "time_bank": match.time_bank}
    later["isolate"] = match.sandbox and match.sandbox.memory_mb
    if match.format != "round_robin":
        later |= {"format": match.format, "rounds": match.rounds, "games": match.tournament.games}
    settings |= {name: value for name, value in later.items() if value}
    return msgspec.json.decode(msgspec.json.encode(settings), type=dict[str, Any])


def _own_files(spec: Spec) -> list[str]:
    """Those that a bot's text names, or the Python files of its folder."""
    paths = list(spec.words)
    for folder, inside, names in os.walk(paths[0]) if spec.kind == "file" else ():
        inside[:] = sorted(name for name in inside if not name.startswith("."))
        paths += [os.path.join(folder, name) for name in sorted(names) if name.endswith(".py")]
    return list(filter(os.path.isfile, paths))
