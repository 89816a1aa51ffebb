"""One visit to a server about a tournament, without a screen: for `pencilgames tournament`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import trio

from pencilgames.client.net.address import read_addresses
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Session, open_session
from pencilgames.client.net.stream import REPLY_TIMEOUT
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.memory import Memory, usual_name
from pencilgames.client.state.tournaments import Rounds, fetch_rounds
from pencilgames.client.ui.tournaments import tables
from pencilgames.client.ui.tournaments import wording as words
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.text import name_key

_PATIENCE_SECONDS = 3 * REPLY_TIMEOUT


@dataclass(frozen=True)
class TournamentVisit:
    """Without a `server`, it is the one last joined; without a `name`, the usual one."""

    server: str | None
    name: str | None
    password: str | None

    @asynccontextmanager
    async def _session(self, name: str | None = None) -> AsyncIterator[Session]:
        memory = Memory()
        addresses = read_addresses(self.server or next(iter(memory.read().recent), "localhost"))
        # Numbered, so that a window in which the player is playing is left alone.
        name = name or self.name or usual_name(memory)
        login = Login(addresses, name, self.password, numbered=True, headless=True)
        async with open_session(login, memory) as session:
            if not session.has("tournaments"):
                raise Failure(f"{addresses[0]} has no tournaments. Ask its owner to upgrade it.")
            with trio.move_on_after(_PATIENCE_SECONDS) as patience:
                async with open_tasks() as nursery:
                    nursery.start_soon(_keep_waiting, session, patience)
                    yield session
                return
            raise Failure(f"{addresses[0]} has stopped answering. Try again.")

    async def create(self, request: wire.CreateTournament) -> wire.TournamentInfo:
        async with self._session() as session:
            return await session.ask(request, wire.TournamentInfo)

    async def organise(self, request: wire.AnyRequest, code: str) -> wire.TournamentInfo:
        """Make a request as the organiser, if that is one of this user's names."""
        async with self._session() as session:
            info = await session.ask(wire.GetTournament(code), wire.TournamentInfo)
            names = Memory().read().tokens.get(session.login.server, {})
        known = name_key(info.organiser) in map(name_key, names)
        name = info.organiser if known and not self.name else None
        async with self._session(name) as session:
            if name and session.welcome.name != name:
                raise Failure(f"Its organiser, {name}, is playing in another window. Do it there.")
            await session.ask(request, wire.Ok)
            return await session.ask(wire.GetTournament(code), wire.TournamentInfo)

    async def listings(self) -> list[wire.TournamentListing]:
        found: list[wire.TournamentListing] = []
        async with self._session() as session:
            after: int | None = 0
            while after is not None:
                page = await session.ask(wire.ListTournaments(after), wire.Tournaments)
                found += page.tournaments
                after = page.next if page.next and page.next > after else None
        return found

    async def read(self, code: str, wait: bool = False) -> tuple[wire.TournamentInfo, Rounds]:
        """With `wait`, only once it is over."""
        async with self._session() as session:
            ask = wire.GetTournament(code)
            while (info := await session.ask(ask, wire.TournamentInfo)).status != "over" and wait:
                await trio.sleep(1)
            return info, await fetch_rounds(session, code)

    async def save_games(self, rounds: Rounds, folder: Path) -> tuple[int, int]:
        """Returns how many records were written, and how many the server no longer has."""
        written = lost = 0
        async with self._session() as session:
            for round, boards in enumerate(rounds, 1):
                for number, board in enumerate(boards, 1):
                    for game, record in enumerate(board.records, 1):
                        if record is None:
                            continue
                        try:
                            reply = await session.ask(wire.GetRecord(record), wire.RecordText)
                        except Refused as refusal:
                            if refusal.code != "not_found":
                                raise
                            lost += 1
                            continue
                        name = f"round-{round:03}-board-{number:03}-game-{game}.txt"
                        write_file(folder / name, reply.text)
                        written += 1
        return written, lost


async def _keep_waiting(session: Session, patience: trio.CancelScope) -> None:
    """Put off giving up, for as long as the connection stands."""
    while True:
        await trio.sleep(1)
        if session.connected:
            patience.relative_deadline = _PATIENCE_SECONDS


def write_file(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}. Choose another place.") from None


def round_in_text(info: wire.TournamentInfo, rounds: Rounds, number: int) -> str:
    if number > len(rounds):
        raise Failure(f"Round {number} has not been paired. It has had {len(rounds)} so far.")
    return "\n".join(tables.boards(info, rounds[number - 1]).aligned())


def in_text(info: wire.TournamentInfo, rounds: Rounds) -> str:
    top = words.heading(info), words.terms_in_words(info), words.state_in_words(info), info.note
    parts = [[*filter(None, top)]]
    if not info.round:
        parts += [info.tie_rule], tables.leaders(info).aligned()
    else:
        title, key, table = tables.results(info, rounds)
        parts += (
            [*tables.standings(info).aligned(), tables.TIE_BREAKS],
            [title, *table.aligned(), key],
        )
        parts += [tables.boards(info, info.boards).aligned()] * (info.status != "over")
    return "\n\n".join("\n".join(part) for part in parts)
