"""Whoever is at this keyboard, in one room, and how their game stands in words."""

from collections.abc import Sequence
from typing import Any

from pencilgames.client.table import Table
from pencilgames.client.tui.boards import make_board
from pencilgames.client.tui.boards.board import Board, Scene, counted
from pencilgames.protocol.game import REASONS, Outcome
from pencilgames.protocol.games import GAMES


def title_of(game: str) -> str:
    return GAMES[game].title if game in GAMES else game


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def verdict(game: str, outcome: Outcome, names: Sequence[str], you: int | None = None) -> str:
    """Who won and why."""
    winners = ["You" if seat == you else names[seat] for seat in outcome.winners]
    verb = "win" if len(winners) > 1 or you in outcome.winners else "wins"
    who = f"{listed(winners)} {verb}" if winners else "A tie"
    reason = outcome.reason
    why = GAMES[game].explain(reason) if game in GAMES else REASONS.get(reason, reason)
    return f"{who} {why}" if why.startswith(("by ", "on ")) else f"{who}: {why}"


class Party:
    """`table` is the seat that has the keyboard.

    A `solo` room is on a server of its own. `address` is what a friend would type to get here.
    """

    def __init__(self, tables: Sequence[Table], *, solo: bool = False, address: str = "") -> None:
        self.tables = tables
        self.table = tables[0]
        self.solo = solo
        self.address = address
        self.seated = True
        self._boards: dict[Table, Board[Any]] = {}

    @property
    def shared(self) -> bool:
        return len(self.tables) > 1

    @property
    def title(self) -> str:
        title = title_of(self.table.info.game)
        return title if self.solo else f"{title} · room {self.table.code}"

    @property
    def due(self) -> Table:
        """The seat that should have the keyboard."""
        return next((table for table in (self.table, *self.tables) if table.my_turn), self.table)

    @property
    def settled(self) -> bool:
        """Whether every seat here has heard of the latest move."""
        updates = [table.update for table in self.tables]
        heard = {update and (update.number, update.ply, update.to_move) for update in updates}
        return len(heard) == 1 and not any(table.sending for table in self.tables)

    def board(self, ascii: bool) -> Board[Any] | None:
        """The board of the seat that has the keyboard, brought up to date."""
        table, update = self.table, self.table.update
        if not update:
            return None
        scene = Scene(update, table.names, table.info.options, table.moves)
        board = self._boards.get(table)
        if not board or (board.scene.update.number, board.seat) != (update.number, update.seat):
            board = self._boards[table] = make_board(scene, ascii)
        elif board.scene.update is not update or board.scene.moves is not table.moves:
            board.show(scene)
        return board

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
            return f"The connection is lost. Reconnecting.{kept}"
        if info.status == "waiting" and table.update:
            return f"A seat is free. Waiting for a new player to join room {table.code}."
        if info.status == "over" and not self.solo and info.rematch:
            players = list(enumerate(player.name if player else "" for player in info.players))
            if table.seat in info.rematch:
                others = [name for seat, name in players if seat not in info.rematch]
                return f"Waiting for {listed(others)} to play again."
            return f"{listed([n for s, n in players if s in info.rematch])} would like a rematch."
        return ""

    def invitation(self) -> list[str]:
        """How to fill the free seats."""
        table = self.table
        return [
            f"This is room {table.code}. A friend gets here with:",
            "",
            f"  pencilgames join {self.address} {table.code}",
        ]
