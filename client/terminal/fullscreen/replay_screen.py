"""Stepping through a finished game on its real board."""

from collections.abc import Callable

from pencilgames.client.boards.board import Gesture
from pencilgames.client.boards.style import NOTE, STRONG
from pencilgames.client.boards.text import wrap
from pencilgames.client.terminal.fullscreen.frame import FRAME_ROWS, Button, beside, frame
from pencilgames.client.terminal.fullscreen.screen import Picture, Screen
from pencilgames.client.terminal.fullscreen.sidebar import board_width, player_line
from pencilgames.client.ui.playback import Playback

_KEY_STEPS = {"right": 1, "down": 1, "space": 1, "enter": 1, "wheel-down": 1, "click": 1}
_KEY_STEPS |= {"left": -1, "up": -1, "backspace": -1, "wheel-up": -1, "right-click": -1}
_KEY_STEPS |= {"pagedown": 10, "pageup": -10, "end": 10**6, "home": -(10**6)}


class ReplayScreen(Screen[None]):
    def __init__(self, playback: Playback, ascii: bool, review: Callable[[], None]) -> None:
        self.playback, self._ascii, self._review = playback, ascii, review
        if playback.reviewed:
            review()

    def draw(self, width: int, height: int) -> Picture:
        playback, rows, left = self.playback, height - FRAME_ROWS, board_width(width)
        board, space = playback.board(self._ascii), width - left - 2
        right = [
            player_line(board, seat, name, [("", board.facts(seat))], space)
            for seat, name in enumerate(playback.record.players)
        ]
        right += wrap([(NOTE, playback.progress)], space) if playback.progress else []
        right += [[], *board.panel(space, rows - len(right) - 1)]
        corner = STRONG, f"Move {playback.at} of {playback.end}"
        corner = (NOTE, playback.result()) if playback.at == playback.end else corner
        keys = [
            Button("Left", "back", "left"),
            Button("Right", "on", "right"),
            Button("Home", "start", "home"),
            Button("End", "finish", "end"),
            *([] if playback.reviewed else [Button("F3", "review", "f3")]),
            *([Button("F3", "next mistake", "f3")] if playback.mistakes else []),
            Button("Esc", "close", "escape"),
        ]
        body = beside(board.draw(left, rows), right, left, rows)
        notice = NOTE if playback.at in playback.mistakes else "", playback.last_event(board)
        return frame((width, height), f"{playback.game.title} · replay", corner, body, keys, notice)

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
            playback.go(playback.at + _KEY_STEPS.get(key, 0))

    def type(self, text: str) -> None:
        if text == "q":
            self.finish()

    def mouse(self, gesture: Gesture, x: int, y: int) -> bool:
        self.press(gesture)
        return gesture in _KEY_STEPS
