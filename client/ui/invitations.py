"""Inviting people to a game."""

from collections.abc import Sequence

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.new_game import new_server_game
from pencilgames.client.ui.wording import activity_of, listed, marked


async def invite_to_new_game(
    ui: UserInterface, client: PlayerClient, names: Sequence[str] = ()
) -> ClientRoom | None:
    """With no `names`, they are asked for first."""
    if not (names := names or await choose_people(ui, client, "Choose the game", 7)):
        return None
    setup = await new_server_game(ui, client, "Invite to a game", names)
    return await client.open_room(setup) if setup else None


async def choose_people(
    ui: UserInterface, client: PlayerClient, done: str, most: int, without: Sequence[str] = ()
) -> list[str]:
    """Up to `most` of those who are here, or none for going back. `done` labels going on."""
    people = client.people
    chosen: list[str] = []

    def items() -> list[Item[str | bool]]:
        """True goes on, and False asks for a name."""
        listing: list[Item[str | bool]] = [
            Item(
                marked(person.name, person.bot),
                person.name,
                "chosen, " * (person.name in chosen) + activity_of(person),
                "Leave them out." if person.name in chosen else "Invite them.",
            )
            for person in people.others
            if person.name not in without
        ]
        listing += [Item(n, n, "chosen", "Leave them out.") for n in chosen if n not in people.here]
        listing += [Item("Type a name", False, help="Not everyone here is listed.")] * people.more
        return [*listing, *[Item(done, True, f"with {listed(chosen)}")] * bool(chosen)]

    def intro() -> list[str]:
        if not items():
            return ["Nobody else is here yet."]
        return ["Choose who to invite." if most == 1 else "Choose each one to invite, then go on."]

    menu = Menu("Invite", items, intro)
    async with people.following():
        while (choice := await ui.choose(menu)) is not None:
            if choice is True:
                return chosen
            name = choice or await ui.ask(Question("Invite", "Who do you want to invite?", "Name"))
            if name in chosen:
                chosen.remove(name)
            elif len(chosen) >= most:
                menu.notice = f"There are seats for {most} at most."
            elif name:
                chosen.append(name)
                if most == 1:
                    return chosen
    return []
