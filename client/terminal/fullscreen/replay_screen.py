"""Stepping through a finished game on its real board."""

from collections.abc import Callable

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import NOTE, STRONG, wrap
from pencilgames.client.terminal.fullscreen.frame import (
    CHROME,
    Button,
    Picture,
    Screen,
    beside,
    frame,
)
from pencilgames.client.terminal.fullscreen.side import board_width, player_line
from pencilgames.client.ui.playback import Playback

_STRIDES = {"right": 1, "down": 1, "space": 1, "enter": 1, "wheel-down": 1, "click": 1}
_STRIDES |= {"left": -1, "up": -1, "backspace": -1, "wheel-up": -1, "right-click": -1}
_STRIDES |= {"pagedown": 10, "pageup": -10, "end": 10**6, "home": -(10**6)}


class ReplayScreen(Screen[None]):
    def __init__(self, playback: Playback, ascii: bool, review: Callable[[], None]) -> None:
        self.playback, self._ascii, self._review = playback, ascii, review
        if playback.reviewed:
            review()

    def draw(self, width: int, height: int) -> Picture:
        playback, rows, left = self.playback, height - CHROME, board_width(width)
        board, room = playback.board(self._ascii), width - left - 2
        right = [
            player_line(board, seat, name, [("", board.facts(seat))], room)
            for seat, name in enumerate(playback.record.players)
        ]
        right += wrap([(NOTE, playback.progress)], room) if playback.progress else []
        right += [[], *board.panel(room, rows - len(right) - 1)]
        corner = STRONG, f"Move {playback.at} of {playback.end}"
        keys = [
            Button("Left", "back", "left"),
            Button("Right", "on", "right"),
            Button("Home", "start", "home"),
            Button("End", "finish", "end"),
            *([] if playback.reviewed else [Button("F3", "review", "f3")]),
            *([Button("F3", "next mistake", "f3")] if playback.mistakes else []),
            Button("Esc", "close", "escape"),
        ]
        return frame(
            (width, height),
            f"{playback.game.title} · replay",
            (NOTE, playback.result()) if playback.at == playback.end else corner,
            beside(board.draw(left, rows), right, left, rows),
            keys,
            (NOTE if playback.at in playback.mistakes else "", playback.told(board)),
        )

    def press(self, key: str) -> None:
        playback = self.playback
        if key == "escape":
            self.finish()
        elif key == "f3" and not playback.reviewed:
            playback.reviewed = True
            self._review()
        elif key == "f3" and playback.mistakes:
            playback.go(min(playback.mistakes, key=lambda at: (at <= playback.at, at)))
        else:
            playback.go(playback.at + _STRIDES.get(key, 0))

    def type(self, text: str) -> None:
        if text == "q":
            self.finish()

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        self.press(gesture)
        return gesture in _STRIDES
