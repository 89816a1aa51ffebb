"""What keys, clicks and passing time do in a room."""

import time
from collections.abc import Awaitable, Callable

import trio

from pencilgames.client.boards.board import Action, Gesture
from pencilgames.client.boards.style import BAD, FAINT, NOTE
from pencilgames.client.terminal.fullscreen.chat_pane import SCROLL_STEPS
from pencilgames.client.terminal.fullscreen.game_frame import NO_NOTICE, GameFrame
from pencilgames.client.ui.commands import Command, find_command, say
from pencilgames.client.ui.interface import UserInterface
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.ticker import Ticker
from pencilgames.protocol.errors import Failure, Refused

_TICK_SECONDS = 0.1
#: In a solo game the bell rings only after a move that took this many seconds.
_LONG_WAIT = 3
#: Enter ends the hand-over screen only after this long, so a double press shows no secrets.
_DOUBLE_PRESS_SECONDS = 1
#: The result is on show for this long before Enter asks for another game.
_RESULT_SECONDS = 0.5
#: Commands that cannot be undone and ask nothing themselves. One key must not be enough for them.
CONFIRMED_COMMANDS = ("undo", "draw", "accept", "count-out")
_EDITING = ("left", "right", "space", "backspace", "enter")
_BOARD_KEYS = ("up", "down", "f2", "f5", *_EDITING)


class GameScreen(GameFrame):
    """Finishes with a command, or with None for the menu; and is then shown again."""

    def __init__(
        self,
        ui: UserInterface,
        local: LocalPlayers,
        nursery: trio.Nursery,
        ring: Callable[[], None],
    ) -> None:
        super().__init__(ui, local)
        self._nursery, self._ring = nursery, ring
        self._ticker = Ticker(_TICK_SECONDS, self._act)
        self._stage: object = None
        self._since = time.monotonic()
        self._to_move = local.room.my_turn
        #: The notice that asks for a key to be pressed again.
        self._armed: object = None

    def catch_up(self) -> None:
        """Apply the room's changes, and ring the bell if the turn has come."""
        board = self.local.catch_up(self.ui.ascii)
        if board is not self.board:
            self.board = board
            self._set_move("")
        update, now = self.room.update, time.monotonic()
        stage = self.room.stage, self.room.info.status
        if stage == self._stage:
            return
        to_move = bool(update and update.seat in update.to_move)
        waited = not self.local.solo or now > self._since + _LONG_WAIT
        if to_move and not self._to_move and waited:
            self._ring()
        self._stage, self._since, self._to_move, self.notice = stage, now, to_move, NO_NOTICE
        self.just_over = bool(update and update.outcome)
        if not self.room.playing:
            self._set_move("")

    def advance(self) -> float | None:
        self.catch_up()
        self.local.keep_marks()
        waits = self._ticker.advance(self.room, self.board)
        result_left = self._since + _RESULT_SECONDS - time.monotonic()
        self.just_over = self.just_over and result_left > 0
        if self.just_over:
            waits.append(result_left)
        return min(waits, default=None)

    def ready(self) -> bool:
        return self.local.settled or bool(self.room.client.lost)

    def type(self, text: str) -> None:
        self._disarm()
        if self.chat.focused:
            self.chat.field.insert(text)
        elif not self.local.covered:
            if self.move.text and not self.typing and self.move.text[-1] not in " -x":
                text = f" {text}"  # carrying on from what the cursor or the mouse began
            self.move.insert(text)
            self.typing = True
            self._sync_board()

    def press(self, key: str) -> None:
        command = None if self.local.covered else self.keyed().get(key)
        if command and command.word in CONFIRMED_COMMANDS:
            offer = self.room.info.offer
            what = "the draw" if offer and offer.kind == "draw" else "the take-back"
            does = f"accept {what}" if command.word == "accept" else command.short
            again = NOTE, f"Press {key.title()} again to {does}."
            if self.notice != again:
                self.notice = self._armed = again
                return
        self.click_button(key)

    def _disarm(self) -> None:
        if self.notice == self._armed:
            self.notice = NO_NOTICE
        self._armed = None

    def click_button(self, key: str) -> None:
        self._disarm()
        keyed = self.keyed()
        if self.local.covered and key != "escape":
            steady = time.monotonic() > self._since + _DOUBLE_PRESS_SECONDS
            self.local.covered = not (key == "space" or (key == "enter" and steady))
        elif key in SCROLL_STEPS:
            self.chat.scroll(key)
        elif (key == "tab" and not self.local.solo) or (key == "escape" and self.chat.focused):
            self.chat.focused, self.notice = not self.chat.focused, NO_NOTICE
        elif key in keyed:
            self.finish(keyed[key])
        elif self.chat.focused:
            self._press_in_chat(key)
        elif key == "escape" and self.move.text:
            self.notice = NO_NOTICE
            self._set_move("")
        elif key == "escape":
            self.finish()
        else:
            self._press_at_board(key)

    def _press_in_chat(self, key: str) -> None:
        if key != "enter":
            self.chat.field.press(key)
            return
        text, self.chat.focused = self.chat.take_text(), False

        def restore() -> None:
            self.chat.focused = True
            self.chat.field.set(self.chat.field.text or text)

        if text:
            self._nursery.start_soon(self._attempt, lambda: say(self.room, text), restore)

    def _press_at_board(self, key: str) -> None:
        board = self.board
        if board and key in _BOARD_KEYS and not (self.typing and key in _EDITING):
            self.typing = self.typing and key not in ("up", "down")
            if action := board.press(key):  # type: ignore[arg-type]
                self.notice = NO_NOTICE
                self._act(action)
                return
        if key != "enter":
            self.move.press(key)
            self._sync_board()
        elif text := self.move.text.strip():
            self._submit(text)

    def _submit(self, text: str) -> None:
        self.notice = NO_NOTICE
        try:
            command = find_command(self.ui, self.local, text)
        except Refused as refusal:
            self.notice = BAD, refusal.message
            return
        if command:
            self._set_move("")
            self.finish(command)
        else:
            self._act(self.board.submit(text) if self.board else Action(move=text))

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        if self.local.covered:
            return False
        if x >= self.board_width and gesture in SCROLL_STEPS:
            self.chat.scroll(gesture)
            return True
        action = self.board.mouse(gesture, x, y) if self.board and x < self.board_width else None
        if action and gesture in ("click", "right-click"):
            self.typing = self.chat.focused = False
            self.notice = NO_NOTICE
        self._act(action)
        return action is not None

    def _set_move(self, text: str) -> None:
        self.move.set(text)
        self._sync_board()

    def _sync_board(self) -> None:
        self.typing = self.typing and bool(self.move.text)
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
        room, text, typing = self.room, self.move.text, self.typing
        try:
            update = room.begin_move()
        except Refused as refusal:
            self.notice = BAD, refusal.message
            return

        def restore() -> None:
            if not self.move.text:
                self.typing = typing
                self._set_move(text)

        self._set_move("")
        self._nursery.start_soon(self._attempt, lambda: room.move(update, move), restore)

    async def run_command(self, command: Command) -> None:
        self.notice = FAINT, command.busy_text
        if command.asks:
            await self._attempt(command.run)
        else:
            self._nursery.start_soon(self._attempt, command.run)

    async def _attempt(
        self, run: Callable[[], Awaitable[str | None]], undo: Callable[[], None] = lambda: None
    ) -> None:
        try:
            if notice := await run():
                self.catch_up()
                self.notice = NOTE, notice
        except Failure as failure:
            self.catch_up()
            self.notice = BAD, str(failure)
            undo()
        self.ui.refresh()
