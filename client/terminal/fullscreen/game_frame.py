"""Draws a room: the board, the sidebar, the prompt and the keys that work now."""

from typing import Any

from pencilgames.client.boards.board import Board
from pencilgames.client.boards.style import BAD, FAINT, GOOD, NOTE, STRONG
from pencilgames.client.boards.text import Line, Span, width_of, wrap
from pencilgames.client.state.rooms import ClientRoom
from pencilgames.client.terminal.fullscreen.chat_pane import ChatPane
from pencilgames.client.terminal.fullscreen.field import Field
from pencilgames.client.terminal.fullscreen.frame import FRAME_ROWS, Button, Prompt, beside, frame
from pencilgames.client.terminal.fullscreen.pages import paragraphs
from pencilgames.client.terminal.fullscreen.qr_lines import qr_lines
from pencilgames.client.terminal.fullscreen.screen import Picture, Screen
from pencilgames.client.terminal.fullscreen.sidebar import board_width, sidebar
from pencilgames.client.ui.commands import Command, commands
from pencilgames.client.ui.interface import UserInterface
from pencilgames.client.ui.local_players import LocalPlayers

NO_NOTICE = ("", "")


class GameFrame(Screen[Command]):
    def __init__(self, ui: UserInterface, local: LocalPlayers) -> None:
        self.ui, self.local = ui, local
        self.board: Board[Any] | None = None
        self.move, self.chat = Field(), ChatPane()
        #: Whether the arrows and Enter belong to the prompt, and not to the board.
        self.typing = False
        self.notice: Span = NO_NOTICE
        self.board_width = 0
        #: The game has only just ended. An Enter that was meant for a move must not clear it away.
        self.just_over = False

    @property
    def room(self) -> ClientRoom:
        return self.local.room

    def draw(self, width: int, height: int) -> Picture:
        if self.local.covered:
            return self._draw_cover(width, height)
        return self._draw_room(width, height)

    def keyed(self) -> dict[str, Command]:
        """The commands that a key would carry out now."""
        held = "enter" if self.just_over or self.chat.focused or self.move.text else ""
        return {c.key: c for c in commands(self.ui, self.local) if c.key not in ("", held)}

    def _draw_room(self, width: int, height: int) -> Picture:
        local, room, board, rows = self.local, self.room, self.board, height - FRAME_ROWS
        self.board_width = left = board_width(width)
        above: list[Line] = []
        if board:
            drawing = board.draw(left, rows)
        elif drawing := qr_lines(local.link * (not self.ui.ascii), rows):
            self.board_width = left = width_of(drawing[0][0][1]) + 1
            texts = [text.removeprefix(" ") for text in local.invitation()]
            spans = [(STRONG if text[:1] == " " else "", text) for text in texts if text]
            above = [line for span in spans for line in wrap([span], width - left - 2)]
            above = [*above[: rows - 10], []]
        else:
            drawing = [[], *paragraphs(local.invitation(), left)]
        right = above + sidebar(local, board, self.chat, width - left - 2, rows - len(above))
        prompt = None
        if self.chat.focused:
            prompt = self.chat.prompt
        elif self.move.text or (room.playing and room.seat is not None):
            prompt = Prompt(board.label if board else "", self.move)
        body, corner, notice = beside(drawing, right, left, rows), self._corner(), self._notice()
        return frame((width, height), local.title, corner, body, self._keys(), notice, prompt)

    def _draw_cover(self, width: int, height: int) -> Picture:
        board, name = self.board, self.room.session.welcome.name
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
        return frame((width, height), self.local.title, (STRONG, "Hand over"), body, keys)

    def _corner(self) -> Span:
        room, status = self.room, self.local.status()
        if room.client.lost:
            return BAD, status
        if room.my_turn:
            task = self.board and self.board.task()
            return GOOD, f"{status} · {task}" if task else status
        return NOTE if room.update and not room.playing else STRONG, status

    def _notice(self) -> Span:
        if self.notice[1]:
            return self.notice
        if news := self.local.news():
            return NOTE, news
        if self.board and self.room.playing and not self.move.text and not self.chat.focused:
            return FAINT, self.board.advice()
        return NO_NOTICE

    def _keys(self) -> list[Button]:
        if self.chat.focused:
            return self.chat.keys("board")
        keys = []
        if self.typing:
            keys = [Button("Enter", "send", "enter")]
        elif self.board and not self.room.closed:
            helps = self.board.keys()
            keys = [Button(key.name, key.does, key.key, spare=0 if key.key else 1) for key in helps]
        keys += [
            Button(key.title(), command.short, key, spare=0 if command.urgent else 3)
            for key, command in self.keyed().items()
        ]
        if not self.local.solo:
            keys.insert(len(keys) - 1, Button("Tab", "chat", "tab", spare=2))
        return [*keys, Button("Esc", "clear" if self.move.text else "menu", "escape")]
