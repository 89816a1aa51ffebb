"""How a table looks: the board in its frame, with the keys that work now."""

from typing import Any

from pencilgames.client.boards.board import Board
from pencilgames.client.boards.style import BAD, FAINT, GOOD, NOTE, STRONG, Span
from pencilgames.client.state.table import Table
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.frame import (
    CHROME,
    Button,
    Picture,
    Prompt,
    Screen,
    beside,
    frame,
)
from pencilgames.client.terminal.fullscreen.pages import paragraphs
from pencilgames.client.terminal.fullscreen.side import board_width, side
from pencilgames.client.ui.commands import Command, commands
from pencilgames.client.ui.front import Front
from pencilgames.client.ui.party import Party

NO_NOTICE = ("", "")


class GameFrame(Screen[Command]):
    def __init__(self, front: Front, party: Party) -> None:
        self.front, self.party = front, party
        self.board: Board[Any] | None = None
        self.move, self.chat = Field(), Field()
        self.chatting = False
        #: Whether the arrows and Enter belong to the prompt, and not to the board.
        self.typing = False
        self.notice: Span = NO_NOTICE
        self.board_width = 0
        #: How many lines back the chat is scrolled.
        self.scrolled = 0
        #: The game has only just ended. An Enter that was meant for a move must not clear it away.
        self.just_over = False

    @property
    def table(self) -> Table:
        return self.party.table

    def draw(self, width: int, height: int) -> Picture:
        return self._cover(width, height) if self.party.covered else self._table(width, height)

    def keyed(self) -> dict[str, Command]:
        """The commands that a key would carry out now."""
        held = "enter" if self.just_over or self.chatting or self.move.text else ""
        return {c.key: c for c in commands(self.front, self.party) if c.key not in ("", held)}

    def _table(self, width: int, height: int) -> Picture:
        party, table, board, rows = self.party, self.table, self.board, height - CHROME
        self.board_width = left = board_width(width)
        drawing = board.draw(left, rows) if board else [[], *paragraphs(party.invitation(), left)]
        right, self.scrolled = side(party, board, width - left - 2, rows, self.scrolled)
        prompt = None
        if self.chatting:
            prompt = Prompt("Chat", self.chat)
        elif self.move.text or (table.playing and table.seat is not None):
            prompt = Prompt(board.label if board else "", self.move)
        body, notice = beside(drawing, right, left, rows), self._notice()
        return frame(
            (width, height), party.title, self._corner(), body, self._keys(), notice, prompt
        )

    def _cover(self, width: int, height: int) -> Picture:
        board, name = self.board, self.table.session.welcome.name
        last = board and board.scene.update.last
        texts = [
            board.sentence(last) if board and last else "",
            "",
            f" Pass the keyboard to {name}.",
            "",
            f"{name}: press Space when nobody else is looking.",
        ]
        body = [*[[]] * (height // 4), *paragraphs(texts, width)]
        keys = [Button("Space", "show my board", "space"), Button("Esc", "menu", "escape")]
        return frame((width, height), self.party.title, (STRONG, "Hand over"), body, keys)

    def _corner(self) -> Span:
        table, status = self.table, self.party.status()
        if table.visit.lost:
            return BAD, status
        if table.my_turn:
            task = self.board and self.board.task()
            return GOOD, f"{status} · {task}" if task else status
        return NOTE if table.update and not table.playing else STRONG, status

    def _notice(self) -> Span:
        if self.notice[1]:
            return self.notice
        if news := self.party.news():
            return NOTE, news
        if self.board and self.table.playing and not self.move.text and not self.chatting:
            return FAINT, self.board.advice()
        return NO_NOTICE

    def _keys(self) -> list[Button]:
        if self.chatting:
            scroll = Button("PgUp PgDn", "earlier chat", "pageup")
            return [Button("Enter", "send", "enter"), scroll, Button("Tab", "board", "tab")]
        keys = []
        if self.typing:
            keys = [Button("Enter", "send", "enter")]
        elif self.board and not self.table.closed:
            helps = self.board.keys()
            keys = [Button(key.name, key.does, key.key, spare=0 if key.key else 1) for key in helps]
        keys += [
            Button(key.title(), command.short, key, spare=0 if command.urgent else 3)
            for key, command in self.keyed().items()
        ]
        if not self.party.solo:
            keys.insert(len(keys) - 1, Button("Tab", "chat", "tab", spare=2))
        return [*keys, Button("Esc", "clear" if self.move.text else "menu", "escape")]
