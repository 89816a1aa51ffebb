"""The one interface to a store, and the grouping of commits that both stores share."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

import trio

from pencilgames.protocol.errors import Refused
from pencilgames.server.model.events import AnyBulletin
from pencilgames.server.model.room import Room
from pencilgames.server.scheduler import Agenda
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
    listener: Listener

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
        self._committing = self._retrying = False

    @abstractmethod
    async def run(self) -> None:
        """Do the store's own chores, for as long as the server runs."""

    @abstractmethod
    def _transact(self, work: Callable[[Sql], T], done: Callable[[T | Exception], None]) -> None:
        """Run `work` in a transaction and commit. Now or later, give `done` its result or error."""

    @abstractmethod
    async def _query(self, work: Callable[[Sql], T]) -> T:
        """Run `work` on what is committed, or raise `StoreError`."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Hear everything that other servers had committed when this was called."""

    def append(self, before: Room, after: Room, saved: Saved) -> None:
        """Log a room's next entry. A room has only one under way at a time."""
        self._changes.append((before, after))
        self._saved.append(saved)
        self._want_commit()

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
        self._want_commit()

    def post(self, bulletin: AnyBulletin) -> None:
        """Tell the other servers."""
        if self.shared:
            self.send(lambda db: db.post(bulletin))

    def _want_commit(self) -> None:
        if not self._committing:
            self._committing = True
            self._agenda.soon(self._commit)

    def _commit(self) -> None:
        changes, saved, jobs = self._changes, self._saved, self._jobs[:_JOBS_IN_A_COMMIT]
        self._changes, self._saved = [], []
        del self._jobs[:_JOBS_IN_A_COMMIT]
        # A job may only have read, which shows nothing about a failing store.
        is_proof = bool(changes) or (self.failing and any(job is _probe for job, _ in jobs))
        done = partial(self._committed, saved + [then for _, then in jobs], is_proof)
        self._transact(partial(_carry_out, changes, jobs), done)

    def _committed(
        self, waiting: list[Callable[[Any], None]], is_proof: bool, results: list[Any] | Exception
    ) -> None:
        if isinstance(results, Exception):
            if not self.failing:
                bug = None if isinstance(results, StoreError) else results
                logger.error("Refusing moves until the store works: %s", results, exc_info=bug)
            self.mistrust()
            results = [unavailable() for _ in waiting]
        else:
            self.commits += 1
            if self.failing and is_proof:
                logger.warning("The store works again")
                self.failing, self.resumed = False, self.now()
                self.listener.recover()
        with self._agenda.turn():
            for then, result in zip(waiting, results, strict=True):
                try:
                    then(result)
                except Exception:
                    logger.exception("Could not act on a commit")
        self._committing = False
        if self._changes or self._jobs:
            self._want_commit()

    def mistrust(self) -> None:
        """Count the store as failing, and try it until it answers. The listener then recovers."""
        self.failing = True
        if not self._retrying:
            self._retrying = True
            self._agenda.at(self.now() + _RETRY_SECONDS, self._retry)

    def _retry(self) -> None:
        self._retrying = False
        if self.failing:
            self.send(_probe)


def _probe(db: Sql) -> None:
    db.run("INSERT INTO bans VALUES ('probe', '', 0, '') ON CONFLICT DO NOTHING")
    db.run("DELETE FROM bans WHERE target = 'probe'")


def _carry_out(changes: list[tuple[Room, Room]], jobs: list[_Job], db: Sql) -> list[Any]:
    results: list[Any] = [True] * len(changes)
    if changes and (lost := rooms.append(db, changes)):
        results = [after.table.code not in lost for _, after in changes]
    for job, _ in jobs:
        try:
            results.append(job(db))
        except Refused as refusal:
            results.append(refusal)
    return results
