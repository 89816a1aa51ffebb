"""What a bot prints, made safe for a terminal."""

from pencilgames.protocol.text import printable


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().split("\n")))
