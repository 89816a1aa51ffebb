"""A real program on a pseudo-terminal, seen through a terminal emulator.

with Terminal("play", "tictactoe", "--vs", "random") as terminal:
    terminal.wait_for("Your turn")
    terminal.type("b2")
    terminal.press("enter")
"""

import fcntl
import os
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

KEYS = {
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "enter": "\r",
    "space": " ",
    "tab": "\t",
    "backspace": "\x7f",
    "escape": "\x1b",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "c-c": "\x03",
    "c-d": "\x04",
    "c-l": "\x0c",
    "c-u": "\x15",
    "c-z": "\x1a",
    **{f"f{n}": f"\x1bO{letter}" for n, letter in enumerate("PQRS", 1)},
    **{f"f{n}": f"\x1b[{code}~" for n, code in enumerate((15, 17, 18, 19, 20, 21), 5)},
}
PATIENCE = 60
#: The client brackets each repaint as synchronized output.
_PAINT_BEGINS, _PAINT_ENDS = b"\x1b[?2026h", b"\x1b[?2026l"


class Terminal:
    """Runs `pencilgames ARGUMENTS`. `prefix` comes first, as in `ip netns exec NAME`.

    `first` is Python code to run ahead of the program, in its process.
    """

    def __init__(self, *arguments, columns=80, rows=24, env=None, prefix=(), first="", cwd=None):
        self.screen = pyte.Screen(columns, rows)
        self.output = b""
        self._lines = {}
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = os.openpty()
        self._set_size(columns, rows)
        self._modes = self.modes()
        inherited = {k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "COLORTERM")}
        code = f"{first}\nfrom pencilgames.cli import main\nmain()"
        program = ("-c", code) if first else ("-m", "pencilgames")
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *prefix, sys.executable, *program, *map(str, arguments)],
            cwd=cwd,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | (env or {}),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    @property
    def lines(self):
        """As `screen.display`, which is slow since it measures every character of every row."""
        screen = self.screen
        for y in screen.dirty:
            self._lines[y] = "".join([screen.buffer[y][x].data for x in range(screen.columns)])
        screen.dirty.clear()
        return [self._lines[y] for y in range(screen.lines)]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def bells(self):
        """How often the bell has rung. The same character ends a window's title."""
        return re.sub(rb"\x1b\][^\a]*\a", b"", self.output).count(b"\a")

    def type(self, text):
        self.send(text.encode())

    def send(self, data):
        os.write(self._master, data)

    def press(self, *keys):
        self.type("".join(KEYS[key] for key in keys))

    def enter(self, text):
        self.type(text + "\r")

    def click(self, column, row, button=0):
        """Both count from 0. Button 2 is the right one, and 64 and 65 are the wheel."""
        at = f"\x1b[<{button};{column + 1};{row + 1}"
        self.type(f"{at}M" if button >= 64 else f"{at}M{at}m")

    def find(self, text):
        """The (column, row) at which `text` starts, once it is there."""
        self.wait_for(text)
        row = next(row for row, line in enumerate(self.lines) if text in line)
        cells = [self.screen.buffer[row][x].data for x in range(self.screen.columns)]
        return next(x for x in range(len(cells)) if "".join(cells[x:]).startswith(text)), row

    def click_on(self, text):
        self.click(*self.find(text))

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self._set_size(columns, rows)

    def wait_until(self, condition, what="a condition"):
        """Read until `condition()` gives something true of a fully painted screen; return that."""
        deadline = time.monotonic() + PATIENCE
        while self._painting() or not (found := condition()):
            assert self._read(deadline), f"Waited in vain for {what}:\n{self.text}"
        return found

    def wait_for(self, *texts):
        """Whichever of the texts shows first."""
        return self.wait_until(lambda: next(filter(self.text.__contains__, texts), None), texts)

    def wait_for_match(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.text), pattern)

    def wait_until_gone(self, text):
        self.wait_until(lambda: text not in self.text, f"{text!r} to go")

    def wait_for_exit(self):
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        return self.process.wait(PATIENCE)

    def modes(self):
        return termios.tcgetattr(self._master)

    def is_restored(self):
        """Whether typing, the cursor, the mouse and the main screen are as they were."""

        def switched(mode, to):
            return re.findall(rb"\x1b\[\?%d([hl])" % mode, self.output)[-1:] in ([], [to])

        off = all(switched(mode, b"l") for mode in (1049, 1000, 1003, 1006, 2004, 2026))
        return off and switched(25, b"h") and self.modes() == self._modes

    def _painting(self):
        return self.output.rfind(_PAINT_BEGINS) > self.output.rfind(_PAINT_ENDS)

    def _read(self, deadline):
        if not select.select([self._master], [], [], max(0, deadline - time.monotonic()))[0]:
            return False
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:  # how Linux says that the program has gone
            return False
        self.output += data
        self._stream.feed(data)
        return bool(data)

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
