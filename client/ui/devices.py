"""Device codes, which move a player to another device: asking for one, giving and entering it."""

from pencilgames.client.boards.text import counted
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.text import name_key, printable


async def change_device(ui: UserInterface, client: PlayerClient) -> None:
    name = client.session.welcome.name
    items = [
        Item(f"Move {name} to another device", _show_code, help="Gives a code to enter there."),
        Item("Enter a code", _enter_code, help="Be the player from your other device here."),
    ]
    intro = "A one-time code moves your name, seats and ratings to another device."
    if action := await ui.pick("Change device", items, intro):
        await action(ui, client)


async def _show_code(ui: UserInterface, client: PlayerClient) -> None:
    given = await client.ask(wire.GetDeviceCode(), wire.DeviceCode)
    lines = [
        "On the other device, come to this server, choose Change device, and enter:",
        "",
        f"  {given.code}",
        "",
        f"It works once, within {counted(max(1, round(given.seconds / 60)), 'minute')}, and signs "
        "this device out. Show it to nobody else.",
    ]
    await ui.choose(Menu("Your code", intro=lambda: lines))


async def _enter_code(ui: UserInterface, client: PlayerClient) -> None:
    question = code_question()
    while code := await ui.ask(question):
        try:
            await client.become(code)
            keep_name(ui, client)
            return
        except Refused as refusal:
            question.answer, question.notice = code, refusal.message


async def give_code(ui: UserInterface, client: PlayerClient) -> None:
    """As the host, let in someone who has lost their token."""
    intro = "A browser is a new device when this machine's address changes. Who needs a code?"
    names = [p.name for room in client.rooms.values() for p in room.info.players if p and not p.bot]
    for listing in (await client.ask(wire.List(), wire.Rooms)).rooms:
        names += [n for seat, n in enumerate(listing.players) if n and seat not in listing.bots]

    def items() -> list[Item[str]]:
        away = [name for name in dict.fromkeys(names) if name not in client.people.here]
        return [*(Item(name, name, "away") for name in away), Item("Type a name", "")]

    menu = Menu("Give a device code", items, lambda: [intro])
    async with client.people.following():
        while (choice := await ui.choose(menu)) is not None:
            if name := choice or await ui.ask(Question(menu.title, "Who is it for?", "Name")):
                try:
                    await _give_code_to(ui, client, name)
                except Failure as failure:
                    menu.notice = str(failure)


async def _give_code_to(ui: UserInterface, client: PlayerClient, name: str) -> None:
    assert client.issue_code
    if name_key(printable(name)) == name_key(client.session.welcome.name):
        raise Failure("That is you. The host cannot move to another device.")
    code = await client.issue_code(name)
    lines = [f"{name} opens this link:", f"  {client.link}"] if client.link else []
    lines += [f"They give the name {name}, and then this code:", f"  {code}", ""]
    lines += ["It works once, within a day, and signs their old device out."]
    await ui.choose(Menu(f"A code for {name}", intro=lines.copy, link=client.link))


def code_question() -> Question:
    text = "Type the code from your other device, or from whoever runs the server."
    return Question("Enter a code", text, "Code")


def keep_name(ui: UserInterface, client: PlayerClient) -> None:
    """After a code has made the person another player, have them come back as that one."""
    session = client.session
    saved = ui.memory.read().tokens.get(session.login.server, {}).get(name_key(ui.name))
    if saved != session.welcome.token:
        ui.rename(session.welcome.name)
