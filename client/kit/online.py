"""A bot on a server: which rooms it sits in, and when it has played enough."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.kit.choosers import MoveChooser
from pencilgames.client.kit.plan import Plan
from pencilgames.client.kit.saving import RecordSaver
from pencilgames.client.kit.seat import BotSeat, wait_for_pushes
from pencilgames.client.kit.tournament import TournamentEntry
from pencilgames.client.net.session import Event, Lost, Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused, quote
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.text import printable

#: A queueing bot that gives up so many games in a row is broken, and stops.
_MOST_RESIGNATIONS = 10
#: How long a bot that is stopping may take over its last records.
_SAVING_SECONDS = 5


class OnlineBot:
    """Plays a `Plan` on a server, with a `BotSeat` for each room.

    `on_status` is given a line for each thing that happens. `on_resign` is given the room in which
    the bot resigns, the reason and the traceback.
    """

    def __init__(
        self,
        session: Session,
        chooser: MoveChooser,
        plan: Plan,
        on_status: Callable[[str], None],
        on_resign: Callable[[str, str, str], None],
    ) -> None:
        self._session, self._chooser, self._plan = session, chooser, plan
        self._on_status, self._on_resign = on_status, on_resign
        self._seats: dict[str, BotSeat] = {}
        #: The number of the game in play, by room.
        self._in_play: dict[str, int] = {}
        self._finished = 0
        self._given_up = 0
        self._refused = False
        self._changed = trio.Event()
        self._invitations: dict[str, wire.Invited] = {}
        self._invited_to: set[str] = set()
        self._saver = plan.save and RecordSaver(session, plan.save)
        self._entry = plan.tournament and TournamentEntry(
            session, chooser, plan.tournament, on_status
        )

    async def run(self) -> None:
        """Play as planned, or until no seat is left."""
        try:
            async with open_tasks() as nursery:
                if self._saver:
                    await self._saver.start()
                    nursery.start_soon(self._saver.run)
                nursery.start_soon(self._listen, nursery)
                if self._entry:
                    await self._entry.run()
                else:
                    await self._join_rooms()
                    await self._play_until_done()
        finally:
            await self._leave_rooms()
            if self._saver and self._finished:
                with trio.move_on_after(_SAVING_SECONDS, shield=True):
                    await self._saver.save_new()

    async def _join_rooms(self) -> None:
        plan, session = self._plan, self._session
        codes = list(plan.rooms)
        if not (codes or plan.queues or session.welcome.rooms):
            codes = [await self._free_seat()]
        for code in codes:
            await session.ask(wire.Join(code), wire.Joined)
        await wait_for_pushes(session)

    async def _free_seat(self) -> str:
        after = None
        while True:
            page = await self._session.ask(wire.List(after), wire.Rooms)
            for room in page.rooms:
                if room.status == "waiting" and room.game in GAMES:
                    return room.room
            if not (after := page.next):
                raise Failure("No room has a free seat. Give --game GAME to wait for an opponent.")

    async def _play_until_done(self) -> None:
        plan, rooms = self._plan, self._session.rooms
        if plan.accepts:
            self._on_status(f"{printable(self._session.welcome.name)} is waiting for invitations.")
        while not self._has_played_enough() and (plan.queues or rooms):
            self._changed = trio.Event()
            if plan.queues and self._given_up >= _MOST_RESIGNATIONS:
                raise self._broken()
            if await self._answer_invitation():
                continue
            if plan.queues and not plan.accepts and self._has_room_for_more():
                await self._queue()
            else:
                await self._changed.wait()

    def _has_played_enough(self) -> bool:
        return self._plan.games is not None and self._finished >= self._plan.games

    def _has_room_for_more(self) -> bool:
        plan, rooms = self._plan, self._session.rooms.values()
        if plan.challenges:  # the next game is a rematch, for as long as the others stay
            return not any(room.game == plan.game for room in rooms)
        waiting = any(room.status == "waiting" and room.game == plan.game for room in rooms)
        return not waiting and not self._is_busy()

    def _is_busy(self) -> bool:
        plan, rooms = self._plan, self._session.rooms.values()
        playing = len({room.room for room in rooms if room.status == "playing"} | {*self._in_play})
        return playing >= min(plan.at_once, (plan.games or math.inf) - self._finished)

    async def _answer_invitation(self) -> bool:
        """Whether there was one to answer. A bot that only `accepts` keeps one until it is free."""
        for code, invited in self._invitations.items():
            if (wanted := self._wants(invited)) and self._is_busy():
                continue
            del self._invitations[code]
            with suppress(Refused):  # it has lapsed or been withdrawn
                if wanted:
                    await self._accept(code)
                elif code not in self._session.rooms:
                    await self._session.ask(wire.Decline(code), wire.Ok)
                    self._report(code, f"declined an invitation from {invited.by}")
            return True
        return False

    def _wants(self, invited: wire.Invited) -> bool:
        plan = self._plan
        if invited.game not in GAMES or plan.game not in (None, invited.game):
            return False
        return plan.accepts or not (plan.rooms or plan.challenges or self._is_busy())

    async def _accept(self, code: str) -> None:
        session = self._session
        self._invited_to.add(code)
        await session.ask(wire.Join(code), wire.Joined)
        await wait_for_pushes(session)
        if self._is_busy():  # a quick match would now be a game too many
            for room in list(session.rooms.values()):
                if room.rated and room.status == "waiting":
                    await session.ask(wire.Leave(room.room), wire.Ok)

    async def _queue(self) -> None:
        plan, session = self._plan, self._session
        assert plan.game
        try:
            await session.ask(plan.own_room or wire.QuickMatch(plan.game), wire.Joined)
        except Refused as refusal:
            if refusal.code not in ("limit", "unavailable", "interrupted"):
                raise
            if refusal.code == "limit" and self._given_up > 1:  # the server's answer to that
                raise self._broken() from None
            if not self._refused:
                self._on_status(f"Waiting to try again. The server says: {refusal}")
            self._refused = True
            await trio.sleep(1)
        else:
            self._refused = False
        await wait_for_pushes(session)

    def _broken(self) -> Failure:
        return Failure(f"The bot gave up {self._given_up} games in a row. Test it in the arena.")

    async def _leave_rooms(self) -> None:
        """Keep the seats of games in play for a restart, but leave nobody waiting for us."""
        done = self._has_played_enough() or bool(self._entry)
        with trio.move_on_after(1, shield=True), suppress(Failure):
            for room in list(self._session.rooms.values()):
                spare = done or (room.status == "waiting" and self._plan.queues)
                if spare and room.status != "playing" and self._session.connected:
                    await self._session.ask(wire.Leave(room.room), wire.Ok)

    async def _listen(self, nursery: trio.Nursery) -> None:
        async for event in self._session:
            if isinstance(event, wire.RoomInfo) and event.room not in self._seats:
                self._take(event, nursery)
            self._note(event)
            if self._entry and isinstance(event, wire.TournamentChanged | wire.Welcome):
                self._entry.look_again.set()
            if seat := self._seats.get(getattr(event, "room", "")):
                seat.wake()
            self._changed.set()

    def _take(self, room: wire.RoomInfo, nursery: trio.Nursery) -> None:
        plan, code = self._plan, room.room
        if room.game not in GAMES:
            raise Failure(
                f"Room {printable(code)} plays {quote(room.game)}, which is not installed here. "
                "Install its plug-in, or upgrade pencilgames."
            )
        seat = BotSeat(self._session, self._chooser, code, partial(self._note_resignation, code))
        seat.leaves_after_play = plan.queues or room.rated or code in self._invited_to
        seat.waits_for_bots = plan.challenges or code in self._invited_to
        self._seats[code] = seat
        self._report(code, f"{self._session.welcome.name} is seated for {room.game}")

        async def sit() -> None:
            await seat.run()
            del self._seats[code]
            self._invited_to.discard(code)
            self._in_play.pop(code, None)
            self._changed.set()

        nursery.start_soon(sit)

    def _note(self, event: Event) -> None:
        if isinstance(event, wire.Update):
            self._follow(event)
        elif isinstance(event, wire.Closed) and (not self._entry or event.room in self._in_play):
            self._report(event.room, event.message)
        elif isinstance(event, wire.Invited):
            self._invitations[event.room] = event
        elif isinstance(event, wire.Uninvited):
            self._invitations.pop(event.room, None)
            if self._plan.challenges and event.room in self._session.rooms:
                answer = "declined" if event.reason == "declined" else "did not take up"
                raise Failure(f"{printable(event.name)} {answer} the challenge.")
        elif isinstance(event, wire.Notice):
            self._on_status(f"The server says: {printable(event.text)}")
        elif isinstance(event, Lost) and event.attempt == 1:
            self._on_status("The connection is lost. Trying again.")
        elif isinstance(event, wire.Welcome):
            self._on_status("Connected again.")

    def _follow(self, update: wire.Update) -> None:
        code, outcome, games = update.room, update.outcome, self._plan.games
        if outcome is None:
            self._in_play[code] = update.number
        elif self._in_play.pop(code, None) == update.number:
            self._finished += 1
            if self._saver:
                self._saver.wake()
            won = update.seat in outcome.winners
            verdict = "won" if won else "lost" if outcome.winners else "tied"
            self._report(code, f"{verdict} ({GAMES[update.game].explain(outcome.reason)})")
            if verdict != "lost" or outcome.reason != "resigned":
                self._given_up = 0
        if seat := self._seats.get(code):
            seat.has_played = True
            more = games is not None and self._finished + len(self._in_play) < games
            seat.wants_more = more and (self._plan.challenges or not seat.leaves_after_play)

    def _note_resignation(self, code: str, reason: str, detail: str) -> None:
        self._given_up += 1
        self._on_resign(code, printable(reason), detail)

    def _report(self, code: str, text: str) -> None:
        self._on_status(printable(f"room {code}: {text}"))
