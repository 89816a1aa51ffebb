"""The parts of a room's page that are only to look at."""

from collections.abc import Iterator, Sequence
from typing import Any

from pencilgames.client.boards.board import Board
from pencilgames.client.boards.text import counted
from pencilgames.client.state.rooms import ClientRoom
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.wording import marked, time_left
from pencilgames.client.web.elements import Child, Element, element, paragraphs
from pencilgames.client.web.screens.game_parts import player
from pencilgames.client.web.screens.pictures import qr_picture

_LOW_TIME_SECONDS = 10


def players(room: ClientRoom, board: Board[Any] | None) -> Iterator[Element]:
    clocks = room.clocks()
    names = room.names if board else [each.name if each else "" for each in room.info.players]
    for seat, name in enumerate(names):
        if not name:
            invited = room.info.invited and room.info.invited[seat]
            free = f"{invited}, invited" if invited else "a free seat"
            yield element("li.free", element("bdi", free))
            continue
        here, clock = room.player_at(seat) if board else room.info.players[seat], None
        gone = "" if here and here.connected else " away" if here else " left"
        if clocks:
            low = ".bad" * (clocks[seat] < _LOW_TIME_SECONDS)
            clock = element(f"b.clock{low}", f" {time_left(clocks[seat])}", role="timer")
        name = marked(name, bool(here and here.bot and not here.computer))
        yield player(board, seat, name, element("b.bad", gone), clock)


def tally(local: LocalPlayers) -> Element:
    """The wins in this room once there are any, and those of the evening."""
    room, counts = local.room, local.room.info.tally
    wins = [f"{name} {won}" for name, won in zip(room.names, counts.wins, strict=False)]
    ties = [counted(counts.ties, "tie")] * bool(counts.ties)
    games = f"Games: {', '.join(wins + ties)}" if wins and (ties or any(counts.wins)) else ""
    return element("div.tally", *paragraphs([games, local.score()]), key="tally")


def waiting_area(local: LocalPlayers, below: Sequence[Child]) -> Element:
    """Where the board will be: how to bring friends to the free seats."""
    code = element("figure", qr_picture(local.link)) if local.link else None
    invitation = element("div.invitation", *paragraphs(local.invitation()))
    return element("div.sheets", invitation, code, element("div.below", *below))
