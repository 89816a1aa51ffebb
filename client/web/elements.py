"""HTML and SVG as plain values, and the changes from one such value to another.

An element is `(tag, attributes, *children)`, and a child that is a string is text. The page makes
text nodes of those and never parses markup, so nothing that a player writes can become any.
"""

from collections.abc import Iterable, Iterator
from typing import Any

Element = tuple[Any, ...]
Child = Element | str | None

#: `[path, value]` replaces a value, and `[path, at, count, values]` splices a list.
Change = list[Any]


def element(selector: str, *children: Child, **attributes: object) -> Element:
    """`selector` is a tag and classes, as in `p.note`. An attribute's `_` stands for `-`.

    Children that are None or empty, and attributes that are None or False, are left out. `key`
    lets the page follow an element that moves among its siblings.
    """
    tag, _, classes = selector.partition(".")
    named: dict[str, object] = {"class": classes.replace(".", " ").strip()} if classes else {}
    for name, value in attributes.items():
        if value is not None and value is not False:
            named[name.rstrip("_").replace("_", "-")] = "" if value is True else value
    return tag, named, *filter(None, children)


def paragraphs(texts: Iterable[str]) -> list[Element]:
    """An indented text stands out."""
    return [element("p.stands-out" if t[0] == " " else "p", t.strip()) for t in texts if t.strip()]


def changes(old: object, new: object, path: tuple[int, ...] = ()) -> Iterator[Change]:
    """What turns `old` into `new`, where tuples are lists."""
    if old == new:
        return
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        yield [path, new]
    elif len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, (*path, at))
    else:
        most, head, tail = min(len(old), len(new)), 0, 0
        while head < most and old[head] == new[head]:
            head += 1
        while head + tail < most and old[-1 - tail] == new[-1 - tail]:
            tail += 1
        yield [path, head, len(old) - head - tail, new[head : len(new) - tail]]
