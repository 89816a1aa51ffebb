"""Decodes a terminal's bytes into keys, text and mouse gestures.

An escape sequence is first framed by its syntax (ECMA-48), and only then looked up. So one that
means nothing here is dropped whole, and none of its characters is taken for typing.
"""

import codecs
import re
from typing import NamedTuple

from pencilgames.client.boards.board import Gesture
from pencilgames.protocol.text import printable


class KeyPressed(NamedTuple):
    name: str


class TextTyped(NamedTuple):
    """One character, or a whole paste."""

    text: str


class MouseReport(NamedTuple):
    """`x` and `y` count from 0, and may be off the screen."""

    gesture: Gesture
    x: int
    y: int


InputEvent = KeyPressed | TextTyped | MouseReport

#: Silence for this long tells Esc from the start of a sequence.
PAUSE_SECONDS = 0.05
#: How long the rest of a sequence, and of a paste, is waited for.
_SEQUENCE_SECONDS, _PASTE_SECONDS = 1, 5
_LONGEST_KEPT = 8192

_ESC, _PASTE_START, _PASTE_END = b"\x1b", b"\x1b[200~", b"\x1b[201~"
#: One sequence. There is no match while more of it is to come. A control character that cannot
#: be part of a sequence ends it, and is a key of its own.
_SEQUENCE = re.compile(
    rb"""\x1b(?:
        \[M...                                              # the old mouse encoding
      | (?:\x1b(?=[\[O]))?+ (?:                             # Alt may add an Esc to these
            \[\[[A-E]                                       # the Linux console's F1 to F5
          | \[[0-9]+\$                                      # rxvt's keys with Shift
          | \[(?!M|\[\Z)[ -?]*+ (?:[@-~]|(?=.))             # CSI
          | O[0-9;]*+ (?:[ -~]|(?=.)) )                     # SS3
      | [\]PX^_][^\x00-\x1f]*+ (?:\x07|\x1b\\|(?=[^\x1b]|\x1b.))  # OSC, DCS, SOS, PM and APC
      | \x1b(?=[^\[O])                                      # Alt with Esc
      | [\xc2-\xdf][\x80-\xbf] | [\xe0-\xef][\x80-\xbf]{2} | [\xf0-\xf4][\x80-\xbf]{3}
      | [\xc2-\xf4][\x80-\xbf]*+(?=.)
      | [^\x1b\[\]OPX^_\xc2-\xf4]                           # Alt with any other key
    )""",
    re.VERBOSE | re.DOTALL,
)
#: Esc, and then a report that the terminal sent by itself.
_ESC_THEN_REPORT = re.compile(rb"\x1b\x1b\[(?:[<MI]|200~)")
#: After a pause: the rest of a sequence whose Esc came alone; and typing after Alt with `[` or `P`.
_LATE_REST, _LATE_TYPING = re.compile(rb"[\[\]]|[OP_].", re.DOTALL), re.compile(rb"[a-z]")

_SGR_MOUSE = re.compile(rb"\[<(\d{1,6});(\d{1,6});(\d{1,6})M")
_URXVT_MOUSE = re.compile(rb"\[(\d{1,6});(\d{1,6});(\d{1,6})M")
_CSI_U = re.compile(rb"\[(?P<code>\d{1,7})(?::\d*)*(?:;(?P<held>\d{1,3})(?::[12])?)?u")
_OTHER_KEYS = re.compile(rb"\[27;(?P<held>\d{1,3});(?P<code>\d{1,7})~")
_SHIFT, _CTRL, _LOCKS = 1, 4, 64 | 128

_GESTURES: dict[int, Gesture] = {0: "click", 2: "right-click", 32: "drag", 35: "hover"}
_GESTURES |= {64: "wheel-up", 65: "wheel-down"}
_CHARACTER_KEYS = {8: "backspace", 9: "tab", 10: "enter", 13: "enter", 27: "escape"}
_CHARACTER_KEYS |= {32: "space", 127: "backspace"}
_SPELLINGS = {
    "up": "[A OA",
    "down": "[B OB",
    "right": "[C OC",
    "left": "[D OD",
    "home": "[H OH [1~ [7~",
    "end": "[F OF [4~ [8~",
    "delete": "[3~",
    "pageup": "[5~",
    "pagedown": "[6~",
    "enter": "OM",
    "s-tab": "[Z",
    "f1": "OP [11~ [[A",
    "f2": "OQ [12~ [[B",
    "f3": "OR [13~ [[C",
    "f4": "OS [14~ [[D",
    "f5": "[15~ [[E",
    **{f"f{number}": f"[{number + 11}~" for number in range(6, 11)},
}
_NAMED_KEYS = {code.encode(): name for name, codes in _SPELLINGS.items() for code in codes.split()}


class KeyDecoder:
    """Call `feed` with each read, and `pause` when `PAUSE_SECONDS` have passed without one."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._text = codecs.getincrementaldecoder(encoding)("ignore")
        #: The start of a sequence.
        self._pending = b""
        self._read_at = 0.0
        self._paused = False

    def feed(self, data: bytes, now: float) -> list[InputEvent]:
        if not data:
            return []
        if self._paused and not self._continues(data, now - self._read_at):
            self._pending = b""
        # That Esc has been reported, so the key that it turns out to begin must not act as well.
        spent = self._paused and self._pending == _ESC
        data, self._read_at, self._paused = self._pending + data, now, False
        events: list[InputEvent | None] = []
        at = 0
        while at < len(data):
            if data[at : at + 1] != _ESC:
                events += map(_character, self._text.decode(data[at : at + 1]))
                at += 1
            elif data.startswith(_PASTE_START, at):
                if (end := data.find(_PASTE_END, at)) < 0:
                    break
                events.append(TextTyped(typed_text(data[at:end], self._encoding).strip()))
                at = end + len(_PASTE_END)
            elif _ESC_THEN_REPORT.match(data, at):
                events.append(KeyPressed("escape"))
                at += 1
            elif sequence := _SEQUENCE.match(data, at):
                events.append(None if spent and not at else _meaning(sequence[0][1:]))
                at = sequence.end()
            else:
                break
        rest = data[at:]
        self._pending = rest[:_LONGEST_KEPT] + rest[_LONGEST_KEPT:][-len(_PASTE_END) :]
        return [event for event in events if event and event != TextTyped("")]

    def pause(self) -> list[InputEvent]:
        again, self._paused = self._paused, True
        return [KeyPressed("escape")] if self._pending == _ESC and not again else []

    def _continues(self, data: bytes, silence: float) -> bool:
        """Whether what comes after a pause belongs to the sequence that was begun before it."""
        if self._pending.startswith(_PASTE_START):
            return silence < _PASTE_SECONDS and data != b"\x03"
        if silence > _SEQUENCE_SECONDS:
            return False
        if not self._pending.strip(_ESC):
            return bool(_LATE_REST.match(data))
        return len(self._pending) > 2 or not _LATE_TYPING.match(data)


def typed_text(data: bytes, encoding: str) -> str:
    """The printable text of a paste or a line, without any escape sequences in it."""
    return printable(_SEQUENCE.sub(b"", data + b"\0").decode(encoding, "replace"))


def _character(character: str) -> InputEvent:
    code = ord(character)
    if code in _CHARACTER_KEYS:
        return KeyPressed(_CHARACTER_KEYS[code])
    return KeyPressed(f"c-{chr(code + 96)}") if 0 < code < 27 else TextTyped(printable(character))


def _meaning(sequence: bytes) -> InputEvent | None:
    """Of a sequence without its Esc."""
    if sequence in _NAMED_KEYS:
        return KeyPressed(_NAMED_KEYS[sequence])
    if sequence.startswith(b"[M"):
        return _mouse(*(byte - 32 for byte in sequence[2:]))
    if report := _SGR_MOUSE.fullmatch(sequence):
        return _mouse(*map(int, report.groups()))
    if report := _URXVT_MOUSE.fullmatch(sequence):
        return _mouse(int(report[1]) - 32, int(report[2]), int(report[3]))
    if key := _CSI_U.fullmatch(sequence) or _OTHER_KEYS.fullmatch(sequence):
        code, held = int(key["code"]), (int(key["held"] or 1) - 1) & ~_LOCKS
        if not held and code in _CHARACTER_KEYS:
            return KeyPressed(_CHARACTER_KEYS[code])
        if held == _CTRL and ord("a") <= code <= ord("z"):
            return KeyPressed(f"c-{chr(code)}")
        if (held, code) == (_SHIFT, 9):
            return KeyPressed("s-tab")
    return None


def _mouse(button: int, column: int, row: int) -> MouseReport | None:
    """A button with Shift, Alt or Ctrl has another number, and so means nothing."""
    return MouseReport(_GESTURES[button], column - 1, row - 1) if button in _GESTURES else None
