"""Whoever is at this keyboard, in one room, and how their game stands."""

from collections.abc import Sequence
from typing import Any

from pencilgames.client.boards import make_board
from pencilgames.client.boards.board import Board, Scene, counted
from pencilgames.client.state.table import Table
from pencilgames.client.ui.wording import listed, terms_of, title_of, verdict
from pencilgames.protocol.games import GAMES

_MARKS_KEPT = 50


class Party:
    """`table` is the seat that has the keyboard.

    A `solo` room is on a server of its own. `addresses` are what a friend could type to get here,
    the likeliest first.
    """

    def __init__(
        self, tables: Sequence[Table], *, solo: bool = False, addresses: Sequence[str] = ()
    ) -> None:
        self.tables = tables
        self.table = tables[0]
        self.solo = solo
        self.addresses = addresses
        self.seated = True
        #: Whether the screen must stay blank until the next person has the keyboard.
        self.covered = False
        #: A word from the computer or a bot, such as how far it is with getting ready.
        self.aside = ""
        self._facing: object = None
        self._boards: dict[Table, Board[Any]] = {}
        self._marks: dict[str, Any] = {}

    @property
    def shared(self) -> bool:
        return len(self.tables) > 1

    @property
    def title(self) -> str:
        info = self.table.info
        room = "" if self.solo else f" · room {info.room}"
        return title_of(info.game) + room + " · rated" * info.rated

    @property
    def settled(self) -> bool:
        """Whether every seat here has heard of the latest move."""
        updates = [table.update for table in self.tables]
        heard = {update and (update.number, update.ply, update.to_move) for update in updates}
        return len(heard) == 1 and not any(table.sending for table in self.tables)

    def catch_up(self, ascii: bool) -> Board[Any] | None:
        """Pass the keyboard to whoever is to move, and bring their board up to date."""
        table = self.table = next((t for t in (self.table, *self.tables) if t.my_turn), self.table)
        if not (update := table.update):
            return None
        if self.shared and update.game in GAMES and GAMES[update.game].private_views:
            self.covered = table.playing and (
                self.covered or self._facing != (table, update.number)
            )
            self._facing = table, update.number
        scene = Scene(update, table.names, table.info.options, table.moves)
        board = self._boards.get(table)
        if not board or (board.scene.update.number, board.seat) != (update.number, update.seat):
            board = self._boards[table] = make_board(scene, ascii)
            board.recall(table.visit.memory.read().marks.get(self._marks_key(board)))
        elif board.scene.update is not update or board.scene.moves is not table.moves:
            board.show(scene)
        return board

    def keep_marks(self) -> None:
        """Store what the player has noted on their board, if it has changed."""
        if not (board := self._boards.get(self.table)):
            return
        key, marks = self._marks_key(board), board.private() if board.playing else None
        if marks != self._marks.get(key):
            self._marks[key] = marks
            with self.table.visit.memory.change() as remembered:
                others = [item for item in remembered.marks.items() if item[0] != key]
                remembered.marks = dict(others[-_MARKS_KEPT:] + [(key, marks)] * bool(marks))

    def _marks_key(self, board: Board[Any]) -> str:
        update = board.scene.update
        return f"{self.table.session.login.server} {update.room} {update.number} {update.seat}"

    def status(self) -> str:
        """Whose turn it is, or how the game ended."""
        table, update = self.table, self.table.update
        if table.visit.lost:
            return f"Reconnecting, try {table.visit.lost}"
        if update and update.outcome:
            you = None if self.shared else update.seat
            return verdict(update.game, update.outcome, table.names, you)
        if table.closed:
            return "The room is closed"
        if not update:
            return f"Waiting for {counted(table.info.players.count(None), 'more player')}"
        if table.sending:
            return "Sending your move"
        if table.my_turn:
            return f"{table.session.welcome.name}'s turn" if self.shared else "Your turn"
        names = [table.names[seat] for seat in update.to_move]
        return f"{names[0]}'s turn" if len(names) == 1 else f"Waiting for {listed(names)}"

    def news(self) -> str:
        """What is holding things up, or waiting for an answer."""
        table, info = self.table, self.table.info
        if table.closed:
            return table.closed
        if table.visit.lost:
            kept = " Your move will be sent." if table.sending else ""
            return f"The connection is lost. Trying to get it back.{kept}"
        if self.solo:
            return self.aside
        if info.status == "waiting":
            return f"Waiting for a new player to join room {table.code}." if table.update else ""
        names = [player.name if player else "" for player in info.players]
        if offer := info.offer:
            if table.seat in offer.accepted:
                return "Waiting for an answer to the offer."
            wish = "offers a draw" if offer.kind == "draw" else "asks to take back a move"
            return f"{names[offer.seat]} {wish}."
        if table.seat in info.rematch:
            others = [name for seat, name in enumerate(names) if seat not in info.rematch]
            return f"Waiting for {listed(others)} to play again."
        if info.rematch:
            return f"{listed([names[seat] for seat in info.rematch])} would like a rematch."
        if table.absent() and table.seat is not None:
            seconds = table.session.welcome.absence
            return (
                f"{names[table.absent()[0]]} is away, and can be counted out after {seconds:g} s."
            )
        return ""

    def invitation(self) -> list[str]:
        """How the free seats get filled."""
        info = self.table.info
        if self.solo:
            return ["Seating the players."]
        if info.rated:
            lines = ["Looking for an opponent. The game starts as soon as someone else asks."]
        else:
            first, *others = self.addresses
            listing = "" if info.private else " It is in the list that `pencilgames join` shows."
            lines = [
                f"This is room {info.room}.{listing}",
                "",
                "To come straight here, a friend types:",
                "",
                f"  pencilgames join {first} {info.room}",
                *(["", f"This machine is also {listed(others)}."] if others else []),
            ]
        return [*lines, "", *terms_of(info)]
