"""The lobby's pages about people: who is here, and the score of the evening."""

from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from pencilgames.client.boards.text import counted
from pencilgames.client.state.evening import evening_games
from pencilgames.client.state.profile import result_for
from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.history import history
from pencilgames.client.ui.interface import Item, Menu, SidePanel, UserInterface
from pencilgames.client.ui.invitations import invite_to_new_game
from pencilgames.client.ui.wording import activity_of, marked
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Refused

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
    results: dict[str, Counter[str]] = defaultdict(Counter)
    for past in games.values():
        for seat, name in enumerate(past.players):
            results[marked(name, seat in past.bots)][result_for(seat, past.outcome)] += 1
    ranked = sorted(results.items(), key=lambda row: (-row[1]["won"], row[1]["lost"], row[0]))
    lines = [f"  {name}: {n['won']} won, {n['tied']} tied, {n['lost']} lost" for name, n in ranked]
    intro = f"{counted(len(games), 'game')} so far." if games else "No game has finished yet."
    await ui.choose(Menu("Score of the evening", intro=lambda: [intro, "", *lines]))
