"""A player's finished games on a server, and their records."""

import time

from pencilgames.client.state.evening import seat_in
from pencilgames.client.state.profile import result_for
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.interface import Item, Menu, UserInterface
from pencilgames.client.ui.playback import Playback
from pencilgames.client.ui.wording import listed, marked, title_of, verdict
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.record import read_record


async def history(ui: UserInterface, client: PlayerClient, name: str | None = None) -> None:
    """A player's finished games, or our own."""
    page = await client.ask(wire.GetHistory(name), wire.History)
    games = list(page.games)

    def items() -> list[Item[wire.PastGame | int]]:
        older = [] if page.next is None else [Item("Older games", page.next)]
        return [*(past_game_item(past, page.name) for past in games), *older]

    menu = Menu(f"Games of {page.name}", items, lambda: [] if games else ["None has finished yet."])
    while (choice := await ui.choose(menu)) is not None:
        if isinstance(choice, int):
            page = await client.ask(wire.GetHistory(name, choice), wire.History)
            games += page.games
        else:
            await open_record(ui, client, choice.record, seat_in(choice, page.name) or 0)


def past_game_item(past: wire.PastGame, name: str) -> Item[wire.PastGame]:
    mine = seat_in(past, name)
    others = [marked(p, seat in past.bots) for seat, p in enumerate(past.players) if seat != mine]
    return Item(
        f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(past.ended))}  {title_of(past.game)}",
        past,
        f"{result_for(mine, past.outcome)} against {listed(others)}" + ", rated" * past.rated,
        f"{verdict(past.game, past.outcome, past.players)}.",
    )


async def open_last_game(ui: UserInterface, room: ClientRoom, review: bool = False) -> None:
    """Open the record of the game that has just ended in a room."""
    update = room.update
    assert update
    name = None if room.seat is not None else room.names[0]
    page = await room.client.ask(wire.GetHistory(name), wire.History)
    wanted = update.game, tuple(room.names), update.outcome
    for past in page.games:
        if (past.game, past.players, past.outcome) == wanted:
            return await open_record(ui, room.client, past.record, room.seat or 0, review)
    raise Refused("not_found", "The server has no record of this game for you. Ask a player.")


async def open_record(
    ui: UserInterface, client: PlayerClient, number: int, seat: int = 0, review: bool = False
) -> None:
    from pencilgames.client.ui.replaying import offer_record, replay_game

    text = (await client.ask(wire.GetRecord(number), wire.RecordText)).text
    past = read_record(text)
    if review:
        await replay_game(ui, Playback(past, reviewed=True, seat=seat))
        return
    intro = f"{listed(past.players)} played."
    intro += f" {verdict(past.game, past.outcome, past.players)}." if past.outcome else ""
    await offer_record(ui, text, seat, title_of(past.game), intro)
