"""The column beside the board: the players, the tally, the moves and the chat."""

from typing import Any

from pencilgames.client.boards.board import MIN_WIDTH, Board
from pencilgames.client.boards.style import BAD, FAINT, STRONG, seat_style
from pencilgames.client.boards.text import Line, counted, fit, text_of, width_of, wrap
from pencilgames.client.state.rooms import ClientRoom
from pencilgames.client.terminal.fullscreen.chat_pane import ChatPane
from pencilgames.client.terminal.fullscreen.coaching import coaching_lines
from pencilgames.client.terminal.fullscreen.frame import MIN_COLUMNS
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.wording import marked, time_left

_LOW_TIME_SECONDS = 10


def board_width(columns: int) -> int:
    """The board gets most of what a wide window adds."""
    extra = columns - MIN_COLUMNS
    return MIN_WIDTH + 1 + extra - min(extra // 4, 20)


def sidebar(
    local: LocalPlayers, board: Board[Any] | None, pane: ChatPane, width: int, height: int
) -> list[Line]:
    room = local.room
    has_chat = bool(room.chat) and not local.solo
    if not has_chat:
        pane.scrolled = 0
    lines = _players(room, board, width)
    if (coaching := coaching_lines(local, width)) and not pane.scrolled:
        return [*lines, [], *coaching]
    score = wrap([(FAINT, local.score())], width - 1, 1)[:2] if local.score() else []
    lines += [*_tally(room, width), *score, []]
    space, chat = height - len(lines), []
    if has_chat:
        players = enumerate(room.info.players)
        styles = {p.name: seat_style(seat) for seat, p in players if p and not p.computer}
        rows = max(2, space // 3) if board and not pane.scrolled else space - 5
        chat = pane.draw(room.chat, width, rows, styles)
    if board:
        lines += board.panel(width, space - len(chat) - has_chat)
    return [*lines, *[[]] * (height - len(lines) - len(chat)), *chat]


def player_line(board: Board[Any], seat: int, name: str, tail: Line, width: int) -> Line:
    """A mark if it is the seat's turn, its badge and name, and `tail` at the right.

    Where there is too little room the name is cut, down to its first letters.
    """
    turn = seat in board.scene.update.to_move
    badge = board.badge(seat)
    head: Line = [(STRONG, "> " if turn else "  "), *badge, ("", " " if badge else "")]
    head.append((f"{seat_style(seat)} {STRONG if turn else ''}", name))
    space = min(width_of(text_of(tail)), width - min(width_of(text_of(head)), 7) - 2)
    return [*fit(head, width - space - 2), ("", " "), *fit(tail, space)]


def _players(room: ClientRoom, board: Board[Any] | None, width: int) -> list[Line]:
    lines: list[Line] = []
    clocks = room.clocks()
    for seat, player in enumerate(room.info.players):
        if board and seat < len(room.names):
            tail: Line = [("", board.facts(seat))]
            here = room.player_at(seat)
            if not here or not here.connected:
                gone = BAD, "away" if here else "left"
                tail = [gone] if clocks else [gone, ("", " "), *tail]
            if clocks:
                style = BAD if clocks[seat] < _LOW_TIME_SECONDS else STRONG
                tail.append((style, f" {time_left(clocks[seat]):>5}"))
            name = marked(room.names[seat], bool(here and here.bot and not here.computer))
            lines.append(player_line(board, seat, name, tail, width))
        elif player:
            away = (BAD, "" if player.connected else " away")
            name = marked(player.name, player.bot)
            lines.append(fit([(seat_style(seat), f"  {name}"), away], width))
        elif invited := room.info.invited and room.info.invited[seat]:
            lines.append(fit([(FAINT, f"  {invited}, invited")], width))
        else:
            lines.append([(FAINT, "  a free seat")])
    return lines


def _tally(room: ClientRoom, width: int) -> list[Line]:
    tally = room.info.tally
    if room.info.status == "waiting":
        return []
    ties = f"  {counted(tally.ties, 'tie')}" if tally.ties else ""
    named = "  ".join(f"{name} {won}" for name, won in zip(room.names, tally.wins, strict=False))
    if width_of(f"Games {named}{ties}") > width:
        named = "-".join(map(str, tally.wins))
    return [fit([(FAINT, "Games "), ("", named + ties)], width)]
