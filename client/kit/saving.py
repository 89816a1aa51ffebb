"""Saving the records of the games that a bot finishes on a server."""

import os
from itertools import count
from pathlib import Path

import trio

from pencilgames.client.net.session import Session
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import GAMES


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"Cannot make {folder}: {error.strerror}. Name another folder.") from None
    if not os.access(folder, os.W_OK):
        raise Failure(f"Cannot write in {folder}. Name another folder.")


class RecordSaver:
    """A game's end does not name its record, so new ones are looked up in the bot's history."""

    def __init__(self, session: Session, folder: Path) -> None:
        self._session, self._folder = session, folder
        self._seen: set[int] = set()
        self._due = trio.Event()

    async def start(self) -> None:
        """Games that are over by now are not saved."""
        page = await self._session.ask(wire.GetHistory(), wire.History)
        self._seen = {past.record for past in page.games}

    def wake(self) -> None:
        self._due.set()

    async def run(self) -> None:
        while True:
            await self._due.wait()
            self._due = trio.Event()
            await self.save_new()

    async def save_new(self) -> None:
        while True:
            try:
                for past in reversed(await self._unseen()):
                    record = await self._session.ask(wire.GetRecord(past.record), wire.RecordText)
                    self._write(past, record.text)
                    self._seen.add(past.record)
                return
            except Refused as refusal:
                if refusal.code not in ("limit", "unavailable", "not_found"):
                    raise
                await trio.sleep(1)

    async def _unseen(self) -> list[wire.PastGame]:
        found, before = list[wire.PastGame](), None
        while True:
            page = await self._session.ask(wire.GetHistory(None, before), wire.History)
            new = [past for past in page.games if past.record not in self._seen]
            # Any older than the oldest that was seen were over before the start.
            oldest = min(self._seen, default=0)
            found += [past for past in new if past.record > oldest]
            if len(new) < len(page.games) or not (before := page.next):
                return found

    def _write(self, past: wire.PastGame, text: str) -> None:
        """Never over another file, such as one from another server."""
        stem = f"{past.game if past.game in GAMES else 'game'}-{past.record}"
        names = (f"{stem}-{copy}.txt" if copy > 1 else f"{stem}.txt" for copy in count(1))
        path = next(self._folder / name for name in names if not (self._folder / name).exists())
        try:
            path.write_text(text, encoding="utf-8")
        except OSError as error:
            raise Failure(f"Cannot write {path}: {error.strerror}. The server has it.") from None
