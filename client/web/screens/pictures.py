"""SVG: a board's sheets, the games' icons and QR codes."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pencilgames.client.boards.board import Board
from pencilgames.client.boards.sketches.pencil import cross, dot, line, loop, shading
from pencilgames.client.boards.sketches.shapes import WIDTH, Label, Shape, Sheet, Target
from pencilgames.client.ui.qr_code import qr_code
from pencilgames.client.web.elements import Element, element
from pencilgames.protocol.games import GAMES


@lru_cache(maxsize=16384)  # which also lets all guests share the strokes that they have in common
def _shape(shape: Shape) -> Element:
    if isinstance(shape, Label):
        x, y, size = (round(number, 1) for number in (shape.x, shape.y, shape.size))
        return element(f"text.{shape.style}", shape.text, x=x, y=y, font_size=size)
    if "fresh" in shape.style:  # a new element, so that the style sheet draws it stroke by stroke
        return element(f"path.{shape.style}", d=shape.path, pathLength=1, key=shape.path)
    return element(f"path.{shape.style}", d=shape.path)


@lru_cache(maxsize=64)
def _targets(targets: tuple[Target, ...]) -> Element:
    return element("g.targets", *(element("path", d=t.path, data_target=t.name) for t in targets))


def sheet_picture(sheet: Sheet, **attributes: object) -> Element:
    """With no `attributes`, it is only to look at."""
    picture = element(
        "svg.sheet" + ".draggable" * sheet.draggable,
        element("g", *map(_shape, sheet.shapes), aria_hidden="true"),
        _targets(sheet.targets if attributes else ()),
        viewBox=f"0 0 {WIDTH} {sheet.height:g}",
        **{"role": "img", "aria_label": sheet.title or "The board"} | attributes,
    )
    return element("figure", element("figcaption", sheet.title) if sheet.title else None, picture)


def board_in_words(board: Board[Any], drawn: bool) -> Element:
    """Folded away under a board that is also `drawn`."""
    lines = element("ul", *(element("li", text) for text in board.plain()))
    if not drawn:
        return element("div.general-board", lines)
    return element("details", element("summary", "The board in words"), lines, key="words")


def _lines(*ends: Sequence[float]) -> str:
    return "".join(line((x0, y0), (x1, y1)) for x0, y0, x1, y1 in ends)


#: In pencil, and in each of two colours.
_ICONS = {
    "tictactoe": (
        _lines((17, 3, 17, 45), (31, 3, 31, 45), (3, 17, 45, 17), (3, 31, 45, 31)),
        cross(9, 9, 4) + cross(39, 39, 4),
        loop(24, 24, 4),
    ),
    "boxes": (
        "".join(loop(x, y, 1) for x in (6, 24, 42) for y in (6, 24, 42))
        + _lines((6, 6, 24, 6), (6, 6, 6, 24), (24, 6, 24, 42), (6, 24, 24, 24)),
        shading(9, 9, 12),
        _lines((24, 42, 42, 42)),
    ),
    "battleship": (
        "M3 28h42l-7 10h-29zM15 28v-8h16v8M22 20v-8M31 23l9-4",
        "M2 44q4-5 8 0t8 0t8 0t8 0t8 0",
        cross(9, 11, 4),
    ),
    "morris": (
        "M6 6h36v36h-36zM16 16h16v16h-16zM24 6v10M24 32v10M6 24h10M32 24h10",
        "".join(loop(x, 6, 3) + dot(x, 6) for x in (6, 24, 42)),
        loop(16, 32, 3) + loop(42, 42, 3),
    ),
    "tiptaptoe": (
        loop(24, 24, 21) + _lines((24, 3, 24, 45), (6, 13, 42, 35), (6, 35, 42, 13)),
        cross(31, 12, 3),
        loop(11, 24, 2),
    ),
}


def icon_sprites() -> Element:
    """The icons' strokes, for a page to hold once."""
    styles = "path", "path.seat0", "path.seat1"
    icons = (
        element("g", *(element(s, d=d) for s, d in zip(styles, paths, strict=True)), id=game)
        for game, paths in _ICONS.items()
    )
    return element("svg.sprites", element("defs", *icons), aria_hidden="true")


@lru_cache(maxsize=1024)
def icon(label: str) -> Element | None:
    """The icon of the game whose title is in a label."""
    for game in _ICONS:
        if GAMES[game].title in label:
            use = element("use", href=f"#{game}")
            return element("svg.icon", use, viewBox="0 0 48 48", aria_hidden="true")
    return None


@lru_cache(maxsize=64)
def qr_picture(link: str) -> Element:
    rows = qr_code(link, 4)
    dark = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    box, label = f"0 0 {len(rows)} {len(rows)}", f"A QR code for {link}"
    path = element("path", d="".join(dark))
    return element("svg.qr-code", path, viewBox=box, role="img", aria_label=label)
