"""The column beside the board: the players, the tally, the moves and the chat."""

from typing import Any

from pencilgames.client.boards.board import MIN_WIDTH, Board, counted
from pencilgames.client.boards.style import (
    BAD,
    FAINT,
    STRONG,
    Line,
    fit,
    seat_style,
    text_of,
    width_of,
    wrap,
)
from pencilgames.client.state.table import Table
from pencilgames.client.terminal.fullscreen.frame import MIN_COLUMNS
from pencilgames.client.ui.party import Party
from pencilgames.client.ui.wording import marked, time_left

_HURRY = 10


def board_width(columns: int) -> int:
    """The board gets most of what a wide window adds."""
    extra = columns - MIN_COLUMNS
    return MIN_WIDTH + 1 + extra - min(extra // 4, 20)


def side(
    party: Party, board: Board[Any] | None, width: int, height: int, scrolled: int
) -> tuple[list[Line], int]:
    """The lines, and how far back the chat could be `scrolled`."""
    table = party.table
    lines = [*_players(table, board, width), *_tally(table, width), []]
    chat = _chat(table, width) if not party.solo else []
    room = height - len(lines)
    share = min(len(chat), max(2, room // 3) if board and not scrolled else room - 5)
    if board:
        lines += board.panel(width, room - (share + 2 if chat else 0))
    if not chat:
        return lines, 0
    scrolled = min(scrolled, len(chat) - share)
    heading: Line = [(STRONG, "Chat"), (FAINT, " · PgDn for later" if scrolled else "")]
    lines += [[]] * (height - len(lines) - share - 1)
    return [*lines, heading, *chat[-share - scrolled :][:share]], scrolled


def player_line(board: Board[Any], seat: int, name: str, tail: Line, width: int) -> Line:
    """A mark if it is the seat's turn, its badge and name, and `tail` at the right.

    Where there is too little room the name gives way, down to its first letters.
    """
    turn = seat in board.scene.update.to_move
    badge = board.badge(seat)
    head: Line = [(STRONG, "> " if turn else "  "), *badge, ("", " " if badge else "")]
    head.append((f"{seat_style(seat)} {STRONG if turn else ''}", name))
    room = min(width_of(text_of(tail)), width - min(width_of(text_of(head)), 7) - 2)
    return [*fit(head, width - room - 2), ("", " "), *fit(tail, room)]


def _players(table: Table, board: Board[Any] | None, width: int) -> list[Line]:
    lines: list[Line] = []
    clocks = table.clocks()
    for seat, player in enumerate(table.info.players):
        if board and seat < len(table.names):
            tail: Line = [("", board.facts(seat))]
            here = next((p for p in table.info.players if p and p.name == table.names[seat]), None)
            if not here or not here.connected:
                gone = BAD, "away" if here else "left"
                tail = [gone] if clocks else [gone, ("", " "), *tail]
            if clocks:
                style = BAD if clocks[seat] < _HURRY else STRONG
                tail.append((style, f" {time_left(clocks[seat]):>5}"))
            name = marked(table.names[seat], bool(here and here.bot and not here.computer))
            lines.append(player_line(board, seat, name, tail, width))
        elif player:
            away = (BAD, "" if player.connected else " away")
            name = marked(player.name, player.bot)
            lines.append(fit([(seat_style(seat), f"  {name}"), away], width))
        else:
            lines.append([(FAINT, "  a free seat")])
    return lines


def _tally(table: Table, width: int) -> list[Line]:
    tally = table.info.tally
    if table.info.status == "waiting":
        return []
    ties = f"  {counted(tally.ties, 'tie')}" if tally.ties else ""
    named = "  ".join(f"{name} {won}" for name, won in zip(table.names, tally.wins, strict=False))
    if width_of(f"Games {named}{ties}") > width:
        named = "-".join(map(str, tally.wins))
    return [fit([(FAINT, "Games "), ("", named + ties)], width)]


def _chat(table: Table, width: int) -> list[Line]:
    styles = {p.name: seat_style(seat) for seat, p in enumerate(table.info.players) if p}
    lines = []
    for _, name, text in table.chat:
        said: Line = [(f"{styles.get(name or '', '')} bold", f"{name}:"), ("", f" {text}")]
        lines += wrap(said if name else [(FAINT, text)], width - 1, 1)
    return lines
