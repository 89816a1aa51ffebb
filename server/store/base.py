"""The one interface to a store, and the grouping of commits that both stores share."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.agenda import Agenda
from pencilgames.server.bulletins import AnyBulletin
from pencilgames.server.room import Room
from pencilgames.server.store import rooms
from pencilgames.server.store.sql import Sql

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

#: Called with whether the entry won its place in the log, or with why it could not be stored.
Saved = Callable[[bool | Refused], None]
_Job = tuple[Callable[[Sql], Any], Callable[[Any], None]]

_JOBS_IN_A_COMMIT = 100
_RETRY_SECONDS = 0.5


class StoreError(Exception):
    """The database could not be read or written. The text is for the operator's log."""


def unavailable() -> Refused:
    return Refused("unavailable", "The server cannot reach its storage. Try again in a moment.")


class Listener(Protocol):
    def hear(self, bulletin: AnyBulletin) -> None:
        """Another server has committed something."""

    def recover(self) -> None:
        """The store is back, and writes or bulletins may have been missed."""


class Store(ABC):
    """Whatever is asked for while one commit is under way goes into the next."""

    #: Whether other servers write to it too.
    shared = False

    def __init__(self, agenda: Agenda) -> None:
        self._agenda = agenda
        self.now = agenda.now
        #: When play last became possible. No clock is charged for time before it.
        self.resumed = self.now()
        self.failing = False
        self.commits = 0
        self._changes: list[tuple[Room, Room]] = []
        self._saved: list[Saved] = []
        self._jobs: list[_Job] = []
        self._idle = trio.lowlevel.ParkingLot()

    @abstractmethod
    async def _transact(self, work: Callable[[Sql], T]) -> T:
        """Run `work` in a transaction and commit, or raise `StoreError`."""

    @abstractmethod
    async def _query(self, work: Callable[[Sql], T]) -> T:
        """Run `work` on what is committed, or raise `StoreError`."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Hear everything that other servers had committed when this was called."""

    def append(self, before: Room, after: Room, saved: Saved) -> None:
        """Log a room's next entry. A room has only one under way at a time."""
        if not self._changes:
            self._idle.unpark()
        self._changes.append((before, after))
        self._saved.append(saved)

    async def read(
        self, query: Callable[Concatenate[Sql, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        try:
            return await self._query(lambda db: query(db, *args, **kwargs))
        except StoreError as error:
            if not self.failing:
                logger.error("Could not read the store: %s", error)
            raise unavailable() from None

    async def write(
        self, job: Callable[Concatenate[Sql, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `job` in the next commit. It may be run twice, and may refuse before it writes."""
        done = trio.Event()
        results: list[T | Refused] = []

        def finish(result: T | Refused) -> None:
            results.append(result)
            done.set()

        self.send(lambda db: job(db, *args, **kwargs), finish)
        await done.wait()
        if isinstance(results[0], Refused):
            raise results[0]
        return results[0]

    def send(
        self, job: Callable[[Sql], T], then: Callable[[T | Refused], None] = lambda result: None
    ) -> None:
        """Run `job` in the next commit, without waiting for that."""
        self._jobs.append((job, then))
        self._idle.unpark()

    def post(self, bulletin: AnyBulletin) -> None:
        """Tell the other servers."""
        if self.shared:
            self.send(lambda db: db.post(bulletin))

    async def run(self, listener: Listener) -> None:
        """Commit for as long as the server runs. A failing store is tried until it answers."""
        while True:
            if self._changes or self._jobs:
                await trio.lowlevel.checkpoint()
            elif self.failing:
                with trio.move_on_after(_RETRY_SECONDS):
                    await self._idle.park()
                self._jobs.append((self._probe, lambda result: None))
            else:
                await self._idle.park()
            await self._commit(listener)

    def _probe(self, db: Sql) -> None:
        db.run("INSERT INTO bans VALUES ('probe', '', 0, '') ON CONFLICT DO NOTHING")
        db.run("DELETE FROM bans WHERE target = 'probe'")

    async def _commit(self, listener: Listener) -> None:
        changes, saved, jobs = self._changes, self._saved, self._jobs[:_JOBS_IN_A_COMMIT]
        self._changes, self._saved = [], []
        del self._jobs[:_JOBS_IN_A_COMMIT]
        results: Sequence[Any]
        try:
            results = await self._transact(lambda db: _carry_out(db, changes, jobs))
        except Exception as error:
            if not self.failing:
                bug = not isinstance(error, StoreError)
                logger.error("Refusing moves until the store works: %s", error, exc_info=bug)
            self.failing = True
            results = [unavailable() for _ in range(len(changes) + len(jobs))]
        else:
            self.commits += 1
            if self.failing and (changes or any(job == self._probe for job, _ in jobs)):
                logger.warning("The store works again")
                self.failing, self.resumed = False, self.now()
                listener.recover()
        with self._agenda.turn():
            for finish, result in zip(saved + [finish for _, finish in jobs], results, strict=True):
                try:
                    finish(result)
                except Exception:
                    logger.exception("Could not act on a commit")


def _carry_out(db: Sql, changes: list[tuple[Room, Room]], jobs: list[_Job]) -> list[Any]:
    results: list[Any] = [True] * len(changes)
    if changes and (lost := rooms.append(db, changes)):
        results = [after.table.code not in lost for _, after in changes]
    for job, _ in jobs:
        try:
            results.append(job(db))
        except Refused as refusal:
            results.append(refusal)
    return results
