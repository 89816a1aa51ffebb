"""Inviting people to a game, and being invited: the alerts, and where answering them leads."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

import trio

from pencilgames.client.state.rooms import ClientRoom, PlayerClient
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.client.ui.interface import Alert, AlertAction, Item, Menu, Question, UserInterface
from pencilgames.client.ui.new_game import new_game
from pencilgames.client.ui.wording import activity_of, invitation_in_words, listed, marked, title_of
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused

#: How long the reason stays on show when an invitation ends or cannot be taken up.
_REASON_SECONDS = 6


class Alerts:
    """What is waiting for the person's answer on one server. `current` is for `ui.alert`."""

    def __init__(self, client: PlayerClient) -> None:
        self._client = client
        self._reason = ""
        self._shown: str | None = None
        self._answering: set[str] = set()
        #: For each room, the turn that the person has chosen not to be reminded of.
        self._put_off: dict[str, object] = {}

    def current(self) -> Alert | None:
        """The oldest first, so that what a key would answer does not change under it."""
        client = self._client
        if not client.session.connected:
            return None
        for code, invited in client.invitations.items():
            if code not in self._answering and (code == self._shown or not self._reason):
                self._shown = code
                accept = AlertAction("join", "Join", partial(self._accept, wire.Join(code)))
                decline = AlertAction("decline", "Decline", partial(self._decline, code))
                return Alert(invitation_in_words(invited), accept, decline)
        if self._shown and (reason := client.ended_invitations.pop(self._shown, "")):
            self._explain(reason)
        self._shown = None
        if self._reason:
            return Alert(self._reason)
        if (room := client.on_show) and room.seat is None and (moved := room.next_room):
            follow = AlertAction("follow", "Follow", partial(self._accept, wire.Watch(moved.next)))
            stay = AlertAction("stay", "Stay", partial(self._stay, room))
            return Alert(f"{moved.by} moves on to {title_of(moved.game)}.", follow, stay)
        return self._turn_elsewhere()

    def _turn_elsewhere(self) -> Alert | None:
        """At one board, the person is told when their clock runs at another."""
        client = self._client
        for room in client.rooms.values() if client.on_show else ():
            waits = room is not client.on_show and room.my_turn and room.info.clock
            if waits and self._put_off.get(room.code) != room.stage:
                go = AlertAction("go", "Go there", partial(client.go_to, room))
                later = AlertAction("later", "Later", partial(self._put_off_turn, room))
                game = title_of(room.info.game)
                return Alert(f"Your clock is running at {game}, in room {room.code}.", go, later)
        return None

    def _put_off_turn(self, room: ClientRoom) -> None:
        self._put_off[room.code] = room.stage
        self._client.notify()

    def _accept(self, request: wire.Join | wire.Watch) -> None:
        async def enter() -> None:
            await move_to(self._client, await self._client.enter(request))

        self._answer(request.room, enter)

    def _decline(self, code: str) -> None:
        self._answer(code, partial(self._client.ask, wire.Decline(code), wire.Ok))

    def _stay(self, room: ClientRoom) -> None:
        room.next_room = None
        self._client.notify()

    def _answer(self, code: str, send: Callable[[], Awaitable[object]]) -> None:
        async def attempt() -> None:
            try:
                await send()
            except Refused as refusal:
                self._explain(refusal.message)
            self._answering.discard(code)
            self._client.invitations.pop(code, None)
            self._client.notify()

        self._shown = None
        self._answering.add(code)
        if self._client.on_show:
            self._stay(self._client.on_show)
        self._client.nursery.start_soon(attempt)
        self._client.notify()

    def _explain(self, reason: str) -> None:
        async def clear() -> None:
            await trio.sleep(_REASON_SECONDS)
            if self._reason == reason:
                self._reason = ""
                self._client.notify()

        self._reason = reason
        self._client.nursery.start_soon(clear)


async def move_to(client: PlayerClient, room: ClientRoom) -> None:
    """Show `room`, and leave the one on show unless a game of ours is in play there."""
    old = client.on_show
    if old and old is not room and (old.seat is None or not old.playing):
        with suppress(Failure):
            await client.leave(old)
    client.go_to(room)


async def open_room(client: PlayerClient, setup: Setup, after: str | None = None) -> ClientRoom:
    room = await client.enter(setup.request(after))
    for level in setup.others:
        if level != HUMAN:
            await client.ask(wire.AddBot(room.code, level), wire.Ok)
    return room


async def ask_setup(
    ui: UserInterface,
    client: PlayerClient,
    title: str,
    invite: Sequence[str] = (),
    computers: Sequence[str] = (),
) -> Setup | None:
    """The form for a game on this server."""
    welcome = client.session.welcome
    return await new_game(
        *(ui, title, HUMAN, welcome.levels),
        solo=False,
        games=welcome.games,
        invite=invite,
        computers=computers,
        help_settings=client.session.has("people"),
    )


async def invite_to_new_game(
    ui: UserInterface, client: PlayerClient, names: Sequence[str] = ()
) -> ClientRoom | None:
    """With no `names`, they are asked for first."""
    if not (names := names or await choose_people(ui, client, "Choose the game", 7)):
        return None
    setup = await ask_setup(ui, client, "Invite to a game", names)
    return await open_room(client, setup) if setup else None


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
