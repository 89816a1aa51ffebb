"""A game against the computer from any position, in a room that is held in the client.

No server takes part, so none has to accept a position or a seed. Playing on from a replay, puzzles
and guided games all use it.
"""

import secrets
from collections.abc import Iterator
from functools import partial
from typing import TypeVar

import trio
from msgspec.structs import replace

from pencilgames.client.coach.position import GamePosition
from pencilgames.client.net.login import Login
from pencilgames.client.net.session import Session
from pencilgames.client.net.tasks import open_tasks
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.command import Command
from pencilgames.client.ui.interface import UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.record import Act

R = TypeVar("R", bound=wire.Reply)

#: Seconds for which a prepared reply waits, so that the move before it can be seen.
_PAUSE = 0.5


class _OfflineClient(PlayerClient):
    async def ask(self, request: wire.AnyRequest, answer: type[R]) -> R:
        raise Refused("not_allowed", "That needs a server, and this game has none.")

    async def catch_up(self) -> None:
        await trio.lowlevel.checkpoint()


class _PracticeRoom(ClientRoom):
    def __init__(self, client: PlayerClient, info: wire.RoomInfo, practice: "Practice") -> None:
        super().__init__(client, info)
        self._practice = practice

    @property
    def seat(self) -> int:
        return self._practice.seat

    async def move(self, update: wire.Update, move: str) -> None:
        self._practice.bot_notice = ""
        self.client.notify()
        await trio.lowlevel.checkpoint()
        self._practice.play(move)


class Practice(LocalPlayers):
    """The person has `seat`, and the computer plays the others at `level`. Call `run`."""

    heading = "playing on"

    def __init__(self, ui: UserInterface, start: GamePosition, seat: int, level: str) -> None:
        self.ui, self.start, self.position, self.seat, self.level = ui, start, start, seat, level
        #: The positions in which the person has moved, for taking back.
        self._earlier: list[GamePosition] = []
        self._number, self._turn = 1, 0
        self._thinking = trio.CancelScope()

    async def run(self) -> None:
        ui, start = self.ui, self.start
        session = Session(Login([], ui.name, label="practice"), ui.memory)
        session.welcome = wire.Welcome(wire.VERSION, ui.name, "", (), ())
        players = tuple(
            wire.Player(ui.name, True)
            if s == self.seat
            else wire.Player(self.level, True, True, True)
            for s in range(start.seats)
        )
        code, tally = secrets.token_hex(4), wire.Tally((0,) * start.seats, 0)
        info = wire.RoomInfo(
            code, start.game.name, dict(start.options), "playing", players, tally, ()
        )
        async with open_tasks() as self._nursery:
            client = _OfflineClient(session, ui.memory, self._nursery, ui.refresh)
            super().__init__([_PracticeRoom(client, info, self)], solo=True)
            self.room.names = [player.name for player in players]
            self.show(start)
            await ui.show_room(self)

    @property
    def title(self) -> str:
        return f"{self.start.game.title} · {self.heading}"

    def keep_marks(self) -> None:
        """Nothing is kept, since the room cannot be opened again."""

    def objection(self, move: str) -> str:
        """Why a legal move of the person's is refused. Empty if it is to be made."""
        return ""

    def moved(self, move: str, after: GamePosition) -> GamePosition:
        """The person's move is being made. Gives the position to show."""
        return after

    def prepared_reply(self) -> str | None:
        """The other side's move, or None to leave it to the computer."""
        return None

    def changed(self) -> None:
        """The position has changed."""

    def play(self, move: str) -> None:
        """Make the person's move, or raise `Refused`."""
        try:
            after = self.position.after(Act(self.seat, move))
        finally:
            self._publish()  # a new turn, to be answered again if this move is not made
        move = after.acts[-1].move or move
        self.bot_notice = self.objection(move)
        if not self.bot_notice:
            self._earlier.append(self.position)
            self.show(self.moved(move, after))

    def show(self, position: GamePosition, *, new_game: bool = False) -> None:
        self._thinking.cancel()
        self.bot_notice = ""
        self.position, self._number = position, self._number + new_game
        if outcome := position.state.outcome:
            tally = self.room.info.tally
            wins = tuple(won + (seat in outcome.winners) for seat, won in enumerate(tally.wins))
            tally = wire.Tally(wins, tally.ties + (not outcome.winners))
            self.room.info = replace(self.room.info, tally=tally)
        self.changed()
        self._publish()
        if set(position.state.to_move) - {self.seat}:
            self._thinking = trio.CancelScope()
            self._nursery.start_soon(self._reply, self._thinking)

    def _update(self, seat: int) -> wire.Update:
        game, state, moves = self.position.game, self.position.state, self.position.moves
        last = wire.hide_secret_move(game, moves[-1], seat) if moves else None
        head = self.room.code, game.name, self._number, seat, self._turn
        return wire.Update(
            *head, state.to_move, game.view(state, seat), last, state.outcome, len(moves)
        )

    def _publish(self) -> None:
        room, position = self.room, self.position
        self._turn += 1
        room.moves = [wire.hide_secret_move(position.game, m, self.seat) for m in position.moves]
        room.update = self._update(self.seat)
        room.info = replace(room.info, status="over" if position.state.outcome else "playing")
        room.client.notify()

    async def _reply(self, scope: trio.CancelScope) -> None:
        with scope:
            position = self.position
            seat = next(seat for seat in position.state.to_move if seat != self.seat)
            try:
                if move := self.prepared_reply():
                    await trio.sleep(_PAUSE * self.ui.interactive)
                else:
                    update = self._update(seat)
                    move = await self.ui.computer.choose(
                        self.level, update, position.options, id(self.ui)
                    )
                if not scope.cancel_called:
                    self.show(position.after(Act(seat, move)))
            except Failure as failure:
                self.room.closed = str(failure)
                self.ui.refresh()

    def adapt(self, commands: Iterator[Command]) -> Iterator[Command]:
        usual = {command.word: command for command in commands}
        yield from self.own_commands(usual.get("hint"))
        back = Command("back", "Close the board", self.close, asks=True)
        yield from filter(None, [usual.get("rules"), back, usual.get("quit")])

    def own_commands(self, hint: Command | None) -> Iterator[Command]:
        """`hint` is the usual one, if it is the person's turn."""
        key = "" if self.room.playing else "enter"
        again = partial(self.go_back, everything=True)
        if hint:
            yield hint
        if self._earlier and self.position.game.open_information:
            yield Command("undo", "Take back a move", self.go_back, "f4", "take back")
        yield Command("rematch", "Start again", again, key, "start again", urgent=bool(key))

    def light_up(self, move: str | None) -> None:
        """Show a move on the board, as a hint is shown."""
        if board := self.catch_up(self.ui.ascii):
            board.hint = move

    async def go_back(self, everything: bool = False) -> None:
        if everything:
            self._earlier.clear()
        self.show(self._earlier.pop() if self._earlier else self.start, new_game=everything)

    async def close(self) -> None:
        self.showing = False
