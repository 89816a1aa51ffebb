"""The one interface to a store, and the grouping of commits that both stores share."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, Concatenate, ParamSpec, TypeVar

from pencilgames.protocol.errors import Refused
from pencilgames.server.model.events import AnyEvent, EventBus, Resync
from pencilgames.server.scheduler import Promise, Scheduler
from pencilgames.server.stalls import Stalls
from pencilgames.server.store import rooms
from pencilgames.server.store.rooms import Change, GamesEnded
from pencilgames.server.store.sql import Sql

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

#: Called with the change once it is stored, None if another server was first, or a refusal.
Saved = Callable[[Change | Refused | None], None]
_Item = tuple[Change | Callable[[Sql], Any], Callable[[Any], None]]
_Results = tuple[list[Any], list[AnyEvent]]

_JOBS_IN_A_COMMIT = 50
_RETRY_SECONDS = 0.5


class StoreError(Exception):
    """The database could not be read or written. The text is for the operator's log."""


def internal_error() -> Refused:
    return Refused("unavailable", "The server made a mistake. Try something else.")


def unavailable() -> Refused:
    return Refused("unavailable", "The server cannot reach its storage. Try again in a moment.")


class Store(ABC):
    """Whatever is asked for while one commit is under way goes into the next."""

    #: Whether other servers write to it too.
    shared = False

    def __init__(self, scheduler: Scheduler) -> None:
        self.scheduler = scheduler
        self.now = scheduler.now
        #: When play last became possible. No clock is charged for time before it.
        self.resumed = self.now()
        self.failing = False
        self.stalls = Stalls(self.now)
        self.commits = 0
        self.events = EventBus()
        #: Each is called inside the transaction that ends games, so that it counts them once.
        self.on_games_ended: list[GamesEnded] = []
        self._changes: list[_Item] = []
        self._jobs: list[_Item] = []
        #: The parts of a commit that met a bug, to be tried apart.
        self._parts: list[list[_Item]] = []
        self._committing = self._retrying = False

    @abstractmethod
    async def run(self) -> None:
        """Do the store's background work, for as long as the server runs."""

    @abstractmethod
    def _transact(self, work: Callable[[Sql], T], done: Callable[[T | Exception], None]) -> None:
        """Run `work` in a transaction and commit. Now or later, give `done` its result or error.

        That is a `StoreError` if the database is at fault, and any other if `work` is.
        """

    @abstractmethod
    async def _query(self, work: Callable[[Sql], T], is_long: bool) -> T:
        """Run `work` on what is committed, or raise `StoreError`."""

    @abstractmethod
    async def catch_up(self) -> None:
        """Dispatch every event that other servers had committed when this was called."""

    def append(self, change: Change, saved: Saved) -> None:
        """Log a room's next entry. A room has only one under way at a time."""
        self._changes.append((change, saved))
        self._want_commit()

    async def read(
        self, query: Callable[Concatenate[Sql, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query that takes a millisecond or so, at the cost of the task's payer."""
        return await self._read(lambda db: query(db, *args, **kwargs), is_long=False)

    async def scan(
        self, query: Callable[Concatenate[Sql, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a query that goes through a whole table, on another thread."""
        return await self._read(lambda db: query(db, *args, **kwargs), is_long=True)

    async def _read(self, work: Callable[[Sql], T], is_long: bool) -> T:
        try:
            return await self._query(work, is_long)
        except StoreError as error:
            if not self.failing:
                logger.error("Could not read the store: %s", error)
            raise unavailable() from None

    async def write(
        self, job: Callable[Concatenate[Sql, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `job` in the next commit. It may be run twice, and may refuse before it writes."""
        result: Promise[T] = Promise()
        self.send(lambda db: job(db, *args, **kwargs), result.set)
        return await result.get()

    def send(
        self, job: Callable[[Sql], T], then: Callable[[T | Refused], None] = lambda result: None
    ) -> None:
        """Run `job` in the next commit, without waiting for that."""
        self._jobs.append((job, then))
        self._want_commit()

    def publish(self, event: AnyEvent) -> None:
        """Dispatch an event here now, and on the other servers after the next commit."""
        if self.shared:
            self.send(lambda db: db.post(event))
        self.events.dispatch(event)

    def _want_commit(self) -> None:
        if not self._committing:
            self._committing = True
            self.scheduler.soon(self._commit)

    def _commit(self) -> None:
        if self._parts:
            batch = self._parts.pop()
        else:
            batch, self._changes = self._changes + self._jobs[:_JOBS_IN_A_COMMIT], []
            del self._jobs[:_JOBS_IN_A_COMMIT]
        self.stalls.commit_began = time.monotonic()
        self._transact(partial(self._run_batch, batch), partial(self._committed, batch))

    def _run_batch(self, batch: list[_Item], db: Sql) -> _Results:
        results: list[Any] = []
        db.emitted = []
        if changes := [work for work, _ in batch if type(work) is Change]:
            results += changes
            if lost := rooms.append(db, changes, self.on_games_ended, self.now()):
                results = [None if each.after.table.code in lost else each for each in changes]
        for job, _ in batch[len(changes) :]:
            assert not isinstance(job, Change)
            try:
                results.append(job(db))
            except Refused as refusal:
                results.append(refusal)
        return results, db.emitted

    def _committed(self, batch: list[_Item], outcome: _Results | Exception) -> None:
        self.stalls.total()
        self.stalls.commit_began = None
        results: list[Any] = []
        events: list[AnyEvent] = []
        if isinstance(outcome, StoreError):
            if not self.failing:
                logger.error("Refusing moves until the store works: %s", outcome)
            self.mark_failing()
            results = [unavailable() for _ in batch]
        elif isinstance(outcome, Exception) and len(batch) > 1:
            self._parts += batch[len(batch) // 2 :], batch[: len(batch) // 2]
            batch = []
        elif isinstance(outcome, Exception):
            logger.error("A write to the store failed", exc_info=outcome)
            results = [internal_error()]
        else:
            self.commits += 1
            results, events = outcome
            # Any other job may only have read, which shows nothing about a failing store.
            if self.failing and any(isinstance(w, Change) or w is _probe for w, _ in batch):
                logger.warning("The store works again")
                self.failing, self.resumed = False, self.now()
                self.events.dispatch(Resync())
        with self.scheduler.turn():
            for (_, then), result in zip(batch, results, strict=True):
                try:
                    then(result)
                except Exception:
                    logger.exception("Could not act on a commit")
            for event in events:
                self.events.dispatch(event)
        self._committing = False
        if self._changes or self._jobs or self._parts:
            self._want_commit()

    def mark_failing(self) -> None:
        """Count the store as failing, and try it until it answers. `Resync` then follows."""
        self.failing = True
        if not self._retrying:
            self._retrying = True
            self.scheduler.at(self.now() + _RETRY_SECONDS, self._retry)

    def _retry(self) -> None:
        self._retrying = False
        if self.failing:
            self.send(_probe)


def _probe(db: Sql) -> None:
    db.run("INSERT INTO bans VALUES ('probe', '', 0, '') ON CONFLICT DO NOTHING")
    db.run("DELETE FROM bans WHERE target = 'probe'")
