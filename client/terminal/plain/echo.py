"""Turning off the terminal's echo while a password is typed."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STD_INPUT_HANDLE, _ENABLE_ECHO_INPUT = -10, 4


@contextmanager
def unechoed() -> Iterator[None]:
    if not os.isatty(0):
        yield
    elif sys.platform == "win32":
        with console_unechoed(ctypes.WinDLL("kernel32")):
            yield
    else:
        import termios

        before = termios.tcgetattr(0)
        quiet = [*before[:3], before[3] & ~termios.ECHO, *before[4:]]

        def silence(*_: object) -> None:
            termios.tcsetattr(0, termios.TCSANOW, quiet)

        silence()
        handler = signal.signal(signal.SIGCONT, silence)  # after Ctrl-Z the shell turns echo on
        try:
            yield
        finally:
            signal.signal(signal.SIGCONT, handler)
            termios.tcsetattr(0, termios.TCSANOW, before)


@contextmanager
def console_unechoed(kernel32: Any) -> Iterator[None]:
    """For Windows. It does not affect a read that has already begun."""
    kernel32.GetStdHandle.restype = ctypes.c_void_p
    handle, mode = ctypes.c_void_p(kernel32.GetStdHandle(_STD_INPUT_HANDLE)), ctypes.c_uint32()
    kernel32.GetConsoleMode(handle, ctypes.pointer(mode))
    kernel32.SetConsoleMode(handle, mode.value & ~_ENABLE_ECHO_INPUT)
    try:
        yield
    finally:
        kernel32.SetConsoleMode(handle, mode.value)
