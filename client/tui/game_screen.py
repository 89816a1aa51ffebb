"""The screen at a table: where keys and clicks go, and when the board is redrawn."""

import time
from collections.abc import Awaitable, Callable
from typing import Any

import trio

from pencilgames.client.table import Table
from pencilgames.client.tui.boards.board import Action, Board, Gesture
from pencilgames.client.tui.commands import Command, commands, find_command, say
from pencilgames.client.tui.field import Field
from pencilgames.client.tui.frame import CHROME, Button, Picture, Prompt, Screen, beside, frame
from pencilgames.client.tui.front import Front
from pencilgames.client.tui.pages import paragraphs
from pencilgames.client.tui.party import Party
from pencilgames.client.tui.side import board_width, side
from pencilgames.client.tui.style import BAD, FAINT, GOOD, NOTE, STRONG, Span
from pencilgames.protocol.errors import Failure, Refused

_TICK = 0.1
_EDITING = ("left", "right", "space", "backspace", "enter")
_BOARD_KEYS = ("up", "down", "f2", "f5", *_EDITING)
_NO_NOTICE = ("", "")


class GameScreen(Screen[Command]):
    """Finishes with a command that asks something, or with None for the menu; then resumes."""

    def __init__(
        self, front: Front, party: Party, nursery: trio.Nursery, ring: Callable[[], None]
    ) -> None:
        self.front, self.party, self._nursery, self._ring = front, party, nursery, ring
        self.board: Board[Any] | None = None
        self.move, self.chat = Field(), Field()
        self.chatting = False
        self.notice: Span = _NO_NOTICE
        #: Whether the arrows and Enter belong to the prompt, and not to the board.
        self._typing = False
        self._ticked: float | None = None
        self._stage: object = None
        self._board_width = 0
        self._scrolled = 0

    @property
    def table(self) -> Table:
        return self.party.table

    def _catch_up(self) -> None:
        party = self.party
        party.table = party.due
        board = party.board(self.front.ascii)
        if board is not self.board:
            self.board = board
            self._set_move("")
        update, info = self.table.update, self.table.info
        stage = update and (update.number, update.ply, update.to_move), info.status
        if stage != self._stage:
            self._stage, self.notice = stage, _NO_NOTICE
            if not self.table.playing:
                self._set_move("")

    def advance(self) -> float | None:
        self._catch_up()
        board, now = self.board, time.monotonic()
        if board and board.animating and self._ticked and now - self._ticked >= _TICK:
            self._act(board.tick(now - self._ticked))
            self._ticked = now
        self._ticked = self._ticked or now if board and board.animating else None
        return None if self._ticked is None else max(0, self._ticked + _TICK - now)

    def ready(self) -> bool:
        return self.party.settled or bool(self.table.visit.lost)

    # Drawing

    def draw(self, width: int, height: int) -> Picture:
        self._catch_up()
        party, table, board, rows = self.party, self.table, self.board, height - CHROME
        self._board_width = left = board_width(width)
        drawing = board.draw(left, rows) if board else [[], *paragraphs(party.invitation(), left)]
        right, self._scrolled = side(party, board, width - left - 2, rows, self._scrolled)
        prompt = Prompt(board.label if board else "Move", self.move)
        if self.chatting:
            prompt = Prompt("Chat", self.chat)
        shown = self.chatting or self.move.text or (table.playing and table.seat is not None)
        picture = frame(
            (width, height),
            party.title,
            self._corner(),
            beside(drawing, right, left, rows),
            self._keys(),
            self.notice if self.notice[1] else self._advice(),
            prompt if shown else None,
        )
        picture.title = f"{party.status()} - {picture.title}"
        return picture

    def _corner(self) -> Span:
        table, status = self.table, self.party.status()
        if table.visit.lost:
            return BAD, status
        if table.my_turn:
            task = self.board and self.board.task()
            return GOOD, f"{status} · {task}" if task else status
        return NOTE if table.update and not table.playing else STRONG, status

    def _advice(self) -> Span:
        if news := self.party.news():
            return NOTE, news
        if self.board and self.table.playing and not self.move.text and not self.chatting:
            return FAINT, self.board.advice()
        return _NO_NOTICE

    def _keys(self) -> list[Button]:
        if self.chatting:
            scroll = Button("PgUp PgDn", "earlier chat", "pageup")
            return [Button("Enter", "send", "enter"), scroll, Button("Tab", "board", "tab")]
        keys = []
        if self._typing:
            keys = [Button("Enter", "send", "enter"), Button("Esc", "clear", "escape")]
        elif self.board and not self.table.closed:
            keys = [Button(key.name, key.does, key.key) for key in self.board.keys()]  # noqa: SIM118
        keys += [
            Button(command.key.title(), command.word, command.key, spare=command.key != "enter")
            for command in commands(self.front, self.party)
            if command.key and not (self._typing and command.key == "enter")
        ]
        if not self.party.solo:
            keys.append(Button("Tab", "chat", "tab", spare=True))
        return keys if self._typing else [*keys, Button("Esc", "menu", "escape")]

    # Input

    def type(self, text: str) -> None:
        if self.chatting:
            self.chat.insert(text)
        else:
            if self.move.text and not self._typing and self.move.text[-1] not in " -x":
                text = f" {text}"  # carrying on from what the cursor or the mouse began
            self.move.insert(text)
            self._typing = True
            self._tell_board()

    def press(self, key: str) -> None:
        keyed = {command.key: command for command in commands(self.front, self.party)}
        if key in ("pageup", "pagedown"):
            self._scrolled = max(0, self._scrolled + (3 if key == "pageup" else -3))
        elif (key == "tab" and not self.party.solo) or (key == "escape" and self.chatting):
            self.chatting, self.notice = not self.chatting, _NO_NOTICE
        elif key in keyed and not (key == "enter" and (self.chatting or self.move.text)):
            self._start(keyed[key])
        elif self.chatting:
            self._press_in_chat(key)
        elif key == "escape" and self.move.text:
            self.notice = _NO_NOTICE
            self._set_move("")
        elif key == "escape":
            self.finish()
        else:
            self._press_at_board(key)

    def _press_in_chat(self, key: str) -> None:
        if key != "enter":
            self.chat.press(key)
            return
        text, self.chatting, self._scrolled = self.chat.text.strip(), False, 0
        self.chat.set("")

        def restore() -> None:
            self.chatting = True
            self.chat.set(self.chat.text or text)

        if text:
            self._nursery.start_soon(self._attempt, lambda: say(self.table, text), restore)

    def _press_at_board(self, key: str) -> None:
        board = self.board
        if board and key in _BOARD_KEYS and not (self._typing and key in _EDITING):
            self._typing = self._typing and key not in ("up", "down")
            if action := board.press(key):  # type: ignore[arg-type]
                self.notice = _NO_NOTICE
                self._act(action)
                return
        if key != "enter":
            self.move.press(key)
            self._tell_board()
        elif text := self.move.text.strip():
            self._submit(text)

    def _submit(self, text: str) -> None:
        self.notice = _NO_NOTICE
        try:
            command = find_command(self.front, self.party, text)
        except Refused as refusal:
            self.notice = BAD, refusal.message
            return
        if command:
            self._set_move("")
            self._start(command)
        else:
            self._act(self.board.submit(text) if self.board else Action(move=text))

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        if x >= self._board_width and gesture in ("wheel-up", "wheel-down"):
            self.press("pageup" if gesture == "wheel-up" else "pagedown")
            return True
        action = self.board.mouse(gesture, x, y) if self.board and x < self._board_width else None
        if action and gesture in ("click", "right-click"):
            self._typing = self.chatting = False
            self.notice = _NO_NOTICE
        self._act(action)
        return action is not None

    def _set_move(self, text: str) -> None:
        self.move.set(text)
        self._tell_board()

    def _tell_board(self) -> None:
        self._typing = self._typing and bool(self.move.text)
        if self.board:
            self.board.typed = self.move.text

    def _act(self, action: Action | None) -> None:
        if action and action.text is not None:
            self._set_move(action.text)
        if action and action.notice:
            self.notice = NOTE, action.notice
        if action and action.move is not None:
            self._send(action.move)

    def _send(self, move: str) -> None:
        table, text, typing = self.table, self.move.text, self._typing
        try:
            update = table.begin_move()
        except Refused as refusal:
            self.notice = BAD, refusal.message
            return

        def restore() -> None:
            if not self.move.text:
                self._typing = typing
                self._set_move(text)

        self._set_move("")
        self._nursery.start_soon(self._attempt, lambda: table.move(update, move), restore)

    def _start(self, command: Command) -> None:
        self.notice = _NO_NOTICE
        self.finish(command)

    async def carry_out(self, command: Command) -> None:
        if command.asks:
            await self._attempt(command.run)
        else:
            self._nursery.start_soon(self._attempt, command.run)

    async def _attempt(
        self, run: Callable[[], Awaitable[str | None]], undo: Callable[[], None] = lambda: None
    ) -> None:
        try:
            if notice := await run():
                self.notice = NOTE, notice
        except Failure as failure:
            self._catch_up()
            self.notice = BAD, str(failure)
            undo()
        self.front.refresh()
