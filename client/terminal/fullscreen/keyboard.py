"""Puts `KeyDecoder` in the place of prompt_toolkit's parser, which splits unknown sequences."""

import codecs
import sys
import time
from collections.abc import Callable
from typing import Any

from prompt_toolkit.input import Input, create_input

from pencilgames.client.terminal.keys import InputEvent, KeyDecoder


class SequenceParser:
    """Has the methods of a `Vt100Parser`. `to_bytes` undoes the decoding of what it is fed."""

    def __init__(
        self, deliver: Callable[[InputEvent], None], encoding: str, to_bytes: Callable[[str], bytes]
    ) -> None:
        self._deliver, self._decoder, self._to_bytes = deliver, KeyDecoder(encoding), to_bytes

    def feed(self, data: str) -> None:
        for event in self._decoder.feed(self._to_bytes(data), time.monotonic()):
            self._deliver(event)

    def flush(self) -> None:
        for event in self._decoder.pause():
            self._deliver(event)


def open_keyboard(deliver: Callable[[InputEvent], None]) -> Input:
    if sys.platform != "win32":
        from pencilgames.client.terminal.fullscreen.job_control import ForegroundInput

        parser = SequenceParser(deliver, sys.stdin.encoding, lambda text: text.encode("latin-1"))
        return ForegroundInput(parser)
    return with_console_parser(create_input(), deliver)


def with_console_parser(console: Any, deliver: Callable[[InputEvent], None]) -> Input:
    """For Windows. A console too old to send sequences has no parser, and reports whole keys."""
    halves = codecs.getincrementaldecoder("utf-16-le")("ignore")

    def to_bytes(text: str) -> bytes:
        """An emoji comes as two surrogates, one at a time."""
        return halves.decode(text.encode("utf-16-le", "surrogatepass")).encode()

    # prompt_toolkit has no public way to give this reader a parser.
    console.console_input_reader._vt100_parser = SequenceParser(deliver, "utf-8", to_bytes)
    keyboard: Input = console
    return keyboard
