"""The commands in a room that concern its people: seats, invitations, blocking and the host's."""

from collections.abc import Iterator
from functools import partial

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.command import Command
from pencilgames.client.ui.devices import give_code
from pencilgames.client.ui.interface import Item, UserInterface
from pencilgames.client.ui.invitations import choose_people
from pencilgames.client.ui.new_game import new_server_game
from pencilgames.client.ui.people import ABOUT_BLOCKING, block
from pencilgames.protocol import messages as wire


def people_commands(ui: UserInterface, room: ClientRoom) -> Iterator[Command]:
    info, client = room.info, room.client
    arranged = info.rated or info.tournament
    if room.seat is None and room.free_seats and not arranged:
        yield Command("sit", "Take a free seat", partial(_sit, room), "f7", "sit down", urgent=True)
    if not room.session.has("people"):
        return
    hosting = room.seat is not None and info.host == room.seat and not arranged
    others = _others(room)
    if room.seat is not None and room.update and room.update.outcome and others:
        again, key = partial(_another_game, ui, room), "f8" * (info.status == "over")
        label = "Another game with these people"
        yield Command("another", label, again, key, "another game", asks=True)
    if hosting and room.free_seats:
        invite = partial(_invite, ui, room)
        yield Command("invite", "Invite someone", invite, "f2", "invite", asks=True, urgent=True)
    if hosting and any(info.invited):
        withdraw = partial(_withdraw, ui, room)
        yield Command("withdraw", "Withdraw an invitation", withdraw, "f4", "withdraw", asks=True)
    if _speakers(room):
        yield Command("block", "Block or unblock someone", partial(_block, ui, room), asks=True)
    if client.owner:
        yield Command("code", "Give a device code", partial(give_code, ui, client), asks=True)
    if hosting or client.owner:
        if others or _speakers(room):
            yield Command("remove", "Remove someone", partial(_remove, ui, room), asks=True)
        close = partial(close_room, ui, client, room.code)
        yield Command("close", "Close the room", close, asks=True)


def _others(room: ClientRoom) -> list[wire.Player]:
    return [p for seat, p in enumerate(room.info.players) if p and seat != room.seat]


def _speakers(room: ClientRoom) -> list[str]:
    """Everyone else who could chat here: the players, and spectators who have."""
    names = [p.name for p in _others(room) if not p.computer] + [line.name for line in room.chat]
    return [name for name in dict.fromkeys(names) if name and name != room.session.welcome.name]


async def _sit(room: ClientRoom) -> None:
    await room.client.ask(wire.Join(room.code), wire.Joined)


async def _another_game(ui: UserInterface, room: ClientRoom) -> None:
    client, others, levels = room.client, _others(room), room.session.welcome.levels
    invite = [player.name for player in others if not player.computer and player.connected]
    computers = [level for level in room.computer_levels if level in levels]
    if setup := await new_server_game(ui, client, "Another game", invite, computers):
        await client.move_to(await client.open_room(setup, None if room.closed else room.code))


async def _invite(ui: UserInterface, room: ClientRoom) -> None:
    info = room.info
    there = [*(p.name for p in info.players if p and not p.computer), *filter(None, info.invited)]
    if names := await choose_people(ui, room.client, "Invite them", room.free_seats, there):
        await room.client.ask(wire.Invite(room.code, tuple(names)), wire.Ok)


async def _withdraw(ui: UserInterface, room: ClientRoom) -> None:
    items = [Item(name, name) for name in room.info.invited if name]
    if name := await ui.pick("Withdraw an invitation", items, "Their seat is then open to anyone."):
        await room.client.ask(wire.Withdraw(room.code, name), wire.Ok)


async def _block(ui: UserInterface, room: ClientRoom) -> str | None:
    blocked = room.client.people.blocked
    items = [Item(f"{'Unblock' if n in blocked else 'Block'} {n}", n) for n in _speakers(room)]
    if not (name := await ui.pick("Block or unblock", items, ABOUT_BLOCKING)):
        return None
    await block(room.client, name, name not in blocked)
    return f"{name} is {'blocked' if name in blocked else 'no longer blocked'}."


async def _remove(ui: UserInterface, room: ClientRoom) -> None:
    names = dict.fromkeys([*(player.name for player in _others(room)), *_speakers(room)])
    if name := await ui.pick("Remove someone", [Item(name, name) for name in names]):
        question = f"Put {name} out of this room?"
        if await ui.confirm("Remove someone", question, f"Remove {name}", "Let them stay"):
            await room.client.ask(wire.Remove(room.code, name), wire.Ok)


async def close_room(ui: UserInterface, client: PlayerClient, code: str) -> None:
    question = f"Everyone has to leave room {code}, and a game in play there counts for nobody."
    if await ui.confirm("Close the room", question, "Yes, close it", "No, keep it"):
        await client.ask(wire.Close(code), wire.Ok)
