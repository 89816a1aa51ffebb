"""The lobby's pages about people: who is here, the score of the evening, and other devices."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from pencilgames.client.boards.text import counted
from pencilgames.client.state.evening import evening_games, seat_in
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.history import history
from pencilgames.client.ui.interface import Item, Menu, Question, SidePanel, UserInterface
from pencilgames.client.ui.invitations import invite_to_new_game
from pencilgames.client.ui.wording import activity_of, marked
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.text import name_key, printable

#: A choice in the lobby. It may lead to a room.
LobbyAction = Callable[[], Awaitable[ClientRoom | None]]

ABOUT_BLOCKING = "While someone is blocked, you get none of their chat or invitations."

_MOST_SCORED = 12


def side_panel(client: PlayerClient) -> SidePanel:
    people = client.people

    def here() -> list[tuple[str, str]]:
        return [(marked(p.name, p.bot), _doing(client, p)) for p in people.here.values()]

    async def say(text: str) -> None:
        try:
            await client.ask(wire.SayInLobby(text), wire.Ok)
        except Refused as refusal:
            people.chat.add(f"{refusal.message} Not sent: {text}")
            client.notify()

    return SidePanel(
        lambda: f"{'Over ' * people.more}{len(people.here)} here",
        here,
        lambda: people.chat,
        lambda text: client.nursery.start_soon(say, text),
    )


def _doing(client: PlayerClient, person: wire.Person) -> str:
    if person.name == client.session.welcome.name:
        return "you"
    return "blocked" if person.name in client.people.blocked else person.activity


async def people_here(ui: UserInterface, client: PlayerClient) -> ClientRoom | None:
    people = client.people

    def items() -> list[Item[wire.Person]]:
        def item(person: wire.Person, doing: str) -> Item[wire.Person]:
            blocked = ", blocked" * (person.name in people.blocked)
            return Item(marked(person.name, person.bot), person, doing + blocked)

        # Those who have gone are listed too if they can still be blocked or unblocked.
        known = {*people.blocked, *(line.name for line in people.chat if line.name)}
        gone = sorted(known - people.here.keys() - {client.session.welcome.name})
        return [
            *(item(person, activity_of(person)) for person in people.others),
            *(item(wire.Person(name), "away") for name in gone),
        ]

    menu = Menu("People here", items, lambda: [] if items() else ["Nobody else is here yet."])
    while person := await ui.choose(menu):
        actions = _actions(ui, client, person)
        if (action := await ui.pick(person.name, actions)) and (room := await action()):
            return room
    return None


def _actions(ui: UserInterface, client: PlayerClient, who: wire.Person) -> list[Item[LobbyAction]]:
    name, blocked = who.name, who.name in client.people.blocked
    items: list[Item[LobbyAction]] = []
    if name in client.people.here:
        items.append(Item("Invite to a game", partial(invite_to_new_game, ui, client, [name])))
    if who.room and who.room not in client.rooms:
        watch = partial(client.enter, wire.Watch(who.room))
        items.append(Item("Watch their game", watch, activity_of(who)))
    items.append(Item("See their games", partial(history, ui, client, name)))
    change = partial(block, client, name, not blocked)
    items.append(Item("Unblock" if blocked else "Block", change, help=ABOUT_BLOCKING))
    if client.owner:
        items.append(Item("Remove from this server", partial(_kick, ui, client, name)))
    return items


async def block(client: PlayerClient, name: str, on: bool) -> None:
    await client.ask(wire.Block(name, on), wire.Ok)
    (client.people.blocked.add if on else client.people.blocked.discard)(name)
    for code, invited in list(client.invitations.items()):
        if on and invited.by == name:
            del client.invitations[code]
            client.session.tell(wire.Decline(code))


async def _kick(ui: UserInterface, client: PlayerClient, name: str) -> None:
    question = f"{name} loses their seats, and is kept out for an hour."
    if await ui.confirm("Remove from this server", question, f"Remove {name}", "Let them stay"):
        await client.ask(wire.Kick(name), wire.Ok)


async def score_of_the_evening(ui: UserInterface, client: PlayerClient) -> None:
    """The results of those who are here and of their opponents, since their last break."""
    ui.busy("Adding up the games.")
    waiting = [client.session.welcome.name, *(p.name for p in client.people.others if not p.bot)]
    games: dict[int, wire.PastGame] = {}
    for name in waiting[:_MOST_SCORED]:
        with suppress(Refused):
            games |= {past.record: past for past in await evening_games(client.session, name)}
    players = {(n, s in g.bots) for g in games.values() for s, n in enumerate(g.players)}
    rows = []
    for name, bot in players:
        seats = [(past, seat_in(past, name, bot)) for past in games.values()]
        mine = [(g.outcome.winners, s) for g, s in seats if s is not None and (s in g.bots) == bot]
        won, tied = sum(s in winners for winners, s in mine), sum(not w for w, _ in mine)
        rows.append((-won, len(mine) - won - tied, marked(name, bot), tied))
    lines = [f"  {n}: {-won} won, {tied} tied, {lost} lost" for won, lost, n, tied in sorted(rows)]
    intro = f"{counted(len(games), 'game')} so far." if games else "No game has finished yet."
    await ui.choose(Menu("Score of the evening", intro=lambda: [intro, "", *lines]))


async def other_devices(ui: UserInterface, client: PlayerClient) -> None:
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
    assert client.issue_code
    intro = "A browser is a new device when this machine's address changes. Who needs a code?"
    listed = (await client.ask(wire.List(), wire.Rooms)).rooms
    names = [p.name for room in client.rooms.values() for p in room.info.players if p and not p.bot]
    names += [
        n for room in listed for at, n in enumerate(room.players) if n and at not in room.bots
    ]

    def items() -> list[Item[str]]:
        away = [name for name in dict.fromkeys(names) if name not in client.people.here]
        return [*(Item(name, name, "away") for name in away), Item("Type a name", "")]

    menu = Menu("Give a device code", items, lambda: [intro])
    async with client.people.following():
        while (choice := await ui.choose(menu)) is not None:
            if name := choice or await ui.ask(Question(menu.title, "Who is it for?", "Name")):
                try:
                    if name_key(printable(name)) == name_key(client.session.welcome.name):
                        raise Failure("That is you. The host cannot move to another device.")
                    code = await client.issue_code(name)
                except Failure as failure:
                    menu.notice = str(failure)
                    continue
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
