"""The terminal itself, and the only module that knows prompt_toolkit.

prompt_toolkit runs on asyncio, and trio runs as a guest of that loop: one thread and no locks.
Whichever side ends, or fails, stops the other, and only then is the terminal handed back.
"""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any, Protocol

import trio
from prompt_toolkit.application import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType

from pencilgames.client.boards.board import Gesture
from pencilgames.client.terminal.fullscreen.screen import Picture
from pencilgames.protocol.text import printable

_KEY_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace", " ": "space"}
_GESTURES: dict[tuple[MouseEventType, MouseButton], Gesture] = {
    (MouseEventType.MOUSE_DOWN, MouseButton.LEFT): "click",
    (MouseEventType.MOUSE_DOWN, MouseButton.RIGHT): "right-click",
    (MouseEventType.MOUSE_MOVE, MouseButton.NONE): "hover",
    (MouseEventType.MOUSE_MOVE, MouseButton.LEFT): "drag",
    (MouseEventType.SCROLL_UP, MouseButton.NONE): "wheel-up",
    (MouseEventType.SCROLL_DOWN, MouseButton.NONE): "wheel-down",
}
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;0t", "\x1b[23;0t"
#: Between these a terminal holds its picture, so a repaint never shows half done.
_HOLD, _RELEASE = "\x1b[?2026h", "\x1b[?2026l"

_cell = lru_cache(maxsize=4096)(Char)


class TerminalContent(Protocol):
    """What the terminal draws, and sends its input to."""

    running: trio.CancelScope

    def draw(self, width: int, height: int) -> Picture: ...
    def press(self, key: str) -> None: ...
    def type(self, text: str) -> None: ...
    def mouse(self, gesture: Gesture, x: int, y: int) -> None: ...


class Terminal(Window):
    """A window over the whole screen. It puts cells straight in, as a picture is laid out."""

    def __init__(self, content: TerminalContent) -> None:
        super().__init__()
        self._content = content
        self._title = ""
        self._bugs: list[BaseException] = []
        bindings = KeyBindings()
        for key in (Keys.Any, Keys.SIGINT):
            bindings.add(key)(self._on_key)
        self._app: Application[None] = Application(
            Layout(self),
            key_bindings=bindings,
            full_screen=True,
            mouse_support=True,
            include_default_pygments_style=False,
            terminal_size_polling_interval=None if hasattr(signal, "SIGWINCH") else 0.5,
            before_render=lambda _: self._send(_HOLD),
            after_render=lambda _: self._send(_RELEASE),
        )
        self._app.ttimeoutlen = 0.05  # how long Esc waits to see whether it begins an arrow key

    def repaint(self) -> None:
        self._app.invalidate()

    def ring(self) -> None:
        self._send("\a")

    def run(self, main: Callable[[], Awaitable[None]]) -> None:
        """Run a trio function with the screen taken over."""
        asyncio.run(self._host(main))
        if self._bugs:
            raise self._bugs[0]

    async def _host(self, main: Callable[[], Awaitable[None]]) -> None:
        loop, running = asyncio.get_running_loop(), self._content.running
        ended: asyncio.Future[Any] = loop.create_future()

        async def guest() -> None:
            with running:
                await main()

        def on_bug(_: object, context: dict[str, Any]) -> None:
            self._bugs.append(context.get("exception") or RuntimeError(context["message"]))
            running.cancel()

        def start_guest() -> None:
            trio.lowlevel.start_guest_run(
                guest,
                run_sync_soon_threadsafe=loop.call_soon_threadsafe,
                run_sync_soon_not_threadsafe=loop.call_soon,
                done_callback=ended.set_result,
                host_uses_signal_set_wakeup_fd=True,
            )

        loop.set_exception_handler(on_bug)
        for name in ("SIGTERM", "SIGHUP"):
            with suppress(AttributeError, NotImplementedError):
                loop.add_signal_handler(getattr(signal, name), running.cancel)
        ended.add_done_callback(lambda _: self._exit())
        start_guest()
        self._send(_SAVE_TITLE)
        try:
            with suppress(EOFError):  # the terminal has gone
                await self._app.run_async(set_exception_handler=False)
        finally:
            running.cancel()
            with suppress(OSError):
                self._send(_RELEASE + _RESTORE_TITLE)
            (await ended).unwrap()

    def _exit(self) -> None:
        if self._app.future and not self._app.future.done():
            self._app.exit()

    def _send(self, text: str) -> None:
        self._app.output.write_raw(text)
        self._app.output.flush()

    def _on_key(self, event: KeyPressEvent) -> Any:
        key = event.key_sequence[-1].key
        name = key.value if isinstance(key, Keys) else key
        if key == Keys.BracketedPaste:
            self._content.type(printable(event.data).strip())
        elif key == Keys.SIGINT:
            self._content.press("c-c")
        elif name == "c-l":
            self._app.renderer.clear()
            return None
        elif len(name) > 1 or name == " ":
            self._content.press(_KEY_NAMES.get(name, name))
        else:
            self._content.type(printable(name))
        return NotImplemented  # the content asks for a repaint once it has dealt with the key

    def _on_mouse(self, event: MouseEvent) -> Any:
        if gesture := _GESTURES.get((event.event_type, event.button)):
            self._content.mouse(gesture, *event.position)
        return NotImplemented

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        width, height = write_position.width, write_position.height
        screen.height = height
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._on_mouse)
        if self._content.running.cancel_called:
            return
        picture = self._content.draw(width, height)
        for y, line in enumerate(picture.lines[:height]):
            row, x, base = screen.data_buffer[y], 0, 0
            for style, text in line:
                if not style and text.isspace():
                    x += len(text)
                    continue
                for character in printable(text):
                    cell = _cell(character, style)
                    if not cell.width:  # an accent, which joins the letter before it
                        row[base] = _cell(row[base].char + character, style)
                    elif x + cell.width <= width:
                        row[base := x] = cell
                        if cell.width == 2:
                            row[x + 1] = _cell("", "")
                        x += cell.width
        screen.show_cursor = picture.cursor is not None
        screen.set_cursor_position(self, Point(*picture.cursor or (0, 0)))
        if picture.title != self._title:
            self._title = picture.title
            self._app.output.set_title(printable(picture.title))
