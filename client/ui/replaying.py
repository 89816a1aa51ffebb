"""Showing a replay, and playing on against the computer from any of its positions."""

import time
from datetime import UTC, datetime
from functools import partial
from types import SimpleNamespace

from pencilgames.client.coach.position import GamePosition
from pencilgames.client.engines import LEVELS
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.kept_games import keep_record
from pencilgames.client.ui.new_game import auto_level, setting
from pencilgames.client.ui.playback import Playback
from pencilgames.client.ui.practice import Practice
from pencilgames.protocol.record import Record, read_record, write_record


async def offer_record(ui: UserInterface, text: str, seat: int, title: str, intro: str) -> None:
    """The menu of a finished game, whose record is `text`."""
    record = read_record(text)
    items = [
        Item("Replay it", "replay", help="Step through the game on its board."),
        Item("Save it as a file", "save", help="A few lines of text, to replay later."),
        Item("Review it", "review", help="See how the chances moved, and where it turned."),
    ]
    menu = Menu(title, lambda: items, lambda: [intro])
    while choice := await ui.choose(menu):
        if choice == "save":
            menu.notice = await ui.save_record(text, record.game)
        else:
            await replay_game(ui, Playback(record, reviewed=choice == "review", seat=seat))


async def replay_game(ui: UserInterface, playback: Playback) -> None:
    playback.unaided = partial(_in_game_without_hints, ui)
    while True:
        playback.play_on = False
        await ui.show_replay(playback)
        if not playback.play_on:
            return
        await _play_on(ui, playback)


def _in_game_without_hints(ui: UserInterface) -> bool:
    rooms = ui.client.rooms.values() if ui.client else ()
    return any(room.playing and room.seat is not None and not room.allows_hints for room in rooms)


async def _play_on(ui: UserInterface, playback: Playback) -> None:
    record, at = playback.record, playback.play_on_at
    start = GamePosition.of(record, at)
    seats = [seat for seat in range(start.seats) if seat not in start.game.retired(start.state)]
    levels, mover = ui.computer.levels, start.state.to_move[0]
    played = next((name for name in record.players if name in levels), None)
    keeps_seat = playback.seat in seats and record.players[mover] in LEVELS
    chosen = SimpleNamespace(
        seat=playback.seat if keeps_seat else mover, level=played or auto_level(ui, record.game)
    )
    set_seat, set_level = partial(setattr, chosen, "seat"), partial(setattr, chosen, "level")

    def side(seat: int) -> str:
        return f"{seat + 1}, {record.players[seat]}" + ", to move" * (seat in start.state.to_move)

    def items() -> list[Item[bool | None]]:
        kept_as = "The game is kept, but does not count towards your level."
        return [
            Item("Start", True, help=kept_as if ui.profile else ""),
            setting("Your side", "", seats, chosen.seat, set_seat, side),
            setting("The computer", "", levels, chosen.level, set_level),
        ]

    intro = f"From the position after move {at}." if at else "From the start."
    if await ui.choose(Menu("Play on from here", items, lambda: [intro])):
        await _PlayingOn(ui, start, chosen.seat, chosen.level).run()


class _PlayingOn(Practice):
    def changed(self) -> None:
        position, profile = self.position, self.ui.profile
        if profile and (outcome := position.state.outcome):
            record = Record(
                position.game.name,
                dict(position.options),
                tuple(self.room.names),
                position.first,
                position.seed,
                position.acts,
                outcome,
                position.game.commitment(position.seed),
                datetime.now(UTC).isoformat(timespec="seconds"),
                f"played on from move {len(self.start.acts)} of another game",
            )
            keep_record(profile, write_record(record), self.room.code, self.seat, None, time.time())
