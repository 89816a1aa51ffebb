"""Small plots in text. They read without colour."""

from collections.abc import Sequence

_BARS = " ▁▂▃▄▅▆▇█"


def columns_of(count: int, width: int) -> list[int]:
    """Which of `count` values each column shows. The first and the last are always shown."""
    width = min(width, count * max(1, width // max(1, count)))
    if width >= count:
        return [column * count // width for column in range(width)]
    return [round(column * (count - 1) / max(1, width - 1)) for column in range(width)]


def bars(values: Sequence[float], height: int, ascii: bool) -> list[str]:
    """A bar for each value from 0 to 1, as rows from the top. Even the least shows."""
    glyphs = " _.:#" if ascii else _BARS
    steps = len(glyphs) - 1
    filled = [max(1, round(value * height * steps)) for value in values]
    return [
        "".join(glyphs[max(0, min(each - row * steps, steps))] for each in filled)
        for row in reversed(range(height))
    ]
