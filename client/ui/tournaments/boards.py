"""Taking an entrant to their board, and what differs at a tournament's board."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.tournaments import (
    FollowedTournament,
    has_games_left,
    own_board,
    own_line,
    still_in,
)
from pencilgames.client.ui.command import Command
from pencilgames.client.ui.interface import Alert, AlertAction, UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.tournaments.wording import own_state, state_in_words
from pencilgames.protocol.errors import Failure, Refused

_NOT_IN_A_TOURNAMENT = "hint", "undo", "rematch", "another", "count-out", "back"


class BoardCalls:
    """Takes the person to each new board of theirs; or from a game in play, offers to."""

    def __init__(self, client: PlayerClient) -> None:
        self._client = client
        self._seen: set[ClientRoom] = set()
        client.nursery.start_soon(self._run)

    def _ready(self) -> ClientRoom | None:
        rooms = [room for room in self._client.rooms.values() if room.info.tournament]
        self._seen = {room for room in rooms if room in self._seen or room is self._client.on_show}
        own = (room for room in rooms if room.playing and room.seat is not None)
        return next((room for room in own if room not in self._seen), None)

    def _is_playing(self) -> bool:
        room = self._client.on_show or self._client.destination
        return bool(room and room.playing and room.seat is not None)

    async def _run(self) -> None:
        while True:
            await self._client.until(lambda: self._ready() and not self._is_playing())
            if room := self._ready():
                self._go(room)

    def _go(self, room: ClientRoom) -> None:
        self._seen.add(room)
        self._client.go_to(room)

    def alert(self) -> Alert | None:
        if not (room := self._ready()) or not self._is_playing():
            return None
        go = AlertAction("go", "Go", partial(self._go, room))
        return Alert(f"Your game in tournament {room.info.tournament} has begun.", go)


class TournamentPlayers(LocalPlayers):
    def __init__(self, room: ClientRoom) -> None:
        super().__init__([room])
        self._cup = FollowedTournament(room.client, room.info.tournament or "")
        self._has_standings = False

    async def show(self, ui: UserInterface) -> None:
        """The room is left afterwards, unless a game of ours goes on there."""
        room = self.room
        try:
            async with open_tasks() as nursery:
                nursery.start_soon(self._follow_after_game)
                await ui.show_room(self)
        finally:
            if room.seat is None or not room.playing:
                room.client.nursery.start_soon(self._leave)

    async def _leave(self) -> None:
        with suppress(Failure):
            await self.room.client.leave(self.room)

    async def _follow_after_game(self) -> None:
        await self.room.client.until(lambda: not self.room.playing)
        with suppress(Refused):
            async with self._cup.following():
                self._has_standings = True
                self.room.client.notify()
                await trio.sleep_forever()

    @property
    def title(self) -> str:
        return f"{super().title} · tournament"

    def adapt(self, commands: Iterator[Command]) -> Iterator[Command]:
        async def close() -> None:
            self.showing = False

        usual = (each for each in commands if each.word not in _NOT_IN_A_TOURNAMENT)
        if self.room.playing:
            yield from usual
            kept = " (your clock runs)" * (self.room.seat is not None)
            yield Command("back", f"Back to the tournament{kept}", close, asks=True)
        else:
            label = "Back to the tournament"
            yield Command("back", label, close, "enter", "standings", asks=True, urgent=True)
            yield from usual

    def news(self) -> str:
        room = self.room
        if room.playing and room.absent() and not (room.client.lost or room.info.offer):
            return f"{room.names[room.absent()[0]]} is away, and will lose if their time runs out."
        if not self._has_standings or room.client.lost:
            return super().news()
        info = self._cup.info
        soon = "Your next game comes by itself." * (info.status == "playing" and self._plays_on())
        why = info.note * (info.status == "over")
        return " ".join(filter(None, [own_state(info), state_in_words(info), why, soon]))

    def _plays_on(self) -> bool:
        info = self._cup.info
        board = own_board(info)
        more = info.round < info.rounds or bool(board and has_games_left(info, board))
        return more and own_line(info) in still_in(info)
