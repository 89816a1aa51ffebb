"""HTML and SVG as plain values, and the changes from one such value to another.

An element is `(tag, attributes, *children)`, and a child that is a string is text. The page makes
text nodes of those and never parses markup, so nothing that a player writes can become any.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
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
    tag, classes = _read_selector(selector)
    named: dict[str, object] = {"class": classes} if classes else {}
    for name, value in attributes.items():
        if value is not None and value is not False:
            named[name.rstrip("_").replace("_", "-")] = "" if value is True else value
    return tag, named, *filter(None, children)


@lru_cache(maxsize=1024)
def _read_selector(selector: str) -> tuple[str, str]:
    tag, *classes = selector.split(".")
    return tag, " ".join(classes).strip()


def paragraphs(texts: Iterable[str]) -> list[Element]:
    """An indented text stands out."""
    return [element("p.stands-out" if t[0] == " " else "p", t.strip()) for t in texts if t.strip()]


def changes(old: object, new: object, path: tuple[int, ...] = ()) -> Iterator[Change]:
    """What turns `old` into `new`, where tuples are lists. The changes are to be made in order."""
    if old == new:
        return
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        yield [path, new]
        return
    places = {_identity(value): at for at, value in enumerate(old)}
    kept = [(-1, -1)]
    for at, value in enumerate(new):
        if (was := places.get(_identity(value), -1)) > kept[-1][0]:
            kept.append((was, at))
    for (old_start, start), (old_end, end) in pairwise([*kept, (len(old), len(new))]):
        if old_end - old_start != end - start:
            yield [path, start + 1, old_end - old_start - 1, new[start + 1 : end]]
            start = end - 1
        for at in range(start + 1, min(end + 1, len(new))):
            if (before := old[at + old_end - end]) != new[at]:
                yield from changes(before, new[at], (*path, at))


def _identity(value: Any) -> object:
    """By which a value is found again in a list that has changed: its key, or being the same."""
    if isinstance(value, tuple) and len(value) > 1 and isinstance(value[1], dict):
        return value[1].get("key") or id(value)
    return id(value)
