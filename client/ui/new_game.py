"""The form for a new game."""

from collections.abc import Callable, Container, Iterator, Sequence
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, Literal

from msgspec.structs import replace

from pencilgames.client.coach.progress import AUTO, GameProgress
from pencilgames.client.state.rooms import PlayerClient
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.wording import clock_in_words, label_of, listed
from pencilgames.protocol.clock import read_clock
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.options import Number
from pencilgames.protocol.text import check_name, name_key

CLOCKS = (None, *map(read_clock, ("1+1", "3+2", "5+3", "10+5", "20+10", "10s", "30s", "120s")))

#: Start, or name the person in that seat. A setting is changed in place, and chooses nothing.
Choice = Literal["start"] | int | None


async def choose_game(ui: UserInterface, title: str, games: Container[str] = GAMES) -> str | None:
    """One of those `games` that are installed here."""
    offered = [game for game in GAMES.values() if game.name in games]
    items = [Item(game.title, game.name, game.summary) for game in offered]
    intro = [] if items else ["This server has no game that you can play, or none for so many."]
    return await ui.pick(title, items, *intro)


async def ask_name(ui: UserInterface, text: str, name: str, taken: Sequence[str] = ()) -> str:
    """A good name that is not `taken`, or the same one as before."""
    question = Question("Name", text, "Name")
    while answer := await ui.ask(question):
        try:
            if name_key(answer) in map(name_key, taken):
                raise Refused("name_taken", "Someone here has that name. Choose another.")
            return check_name(answer)
        except Refused as refusal:
            question.answer, question.notice = answer, refusal.message
    return name


def auto_level(ui: UserInterface, game: str) -> str:
    """The level that `auto` stands for now."""
    kept = ui.profile.games() if ui.profile else []
    return GameProgress(kept, game).next_level(ui.computer.levels)


async def new_solo_game(ui: UserInterface, title: str, other: str) -> Setup | None:
    """Ask for a game at this keyboard. `other` fills each further seat to begin with."""
    kinds = _seat_kinds(ui.computer.levels, auto=bool(ui.profile))
    while game := await choose_game(ui, title):
        form = _Form(ui, title, Setup(game, [other], private=True), kinds, solo=True)
        if await form.fill():
            return form.setup
    return None


async def new_server_game(
    ui: UserInterface,
    client: PlayerClient,
    title: str,
    invite: Sequence[str] = (),
    computers: Sequence[str] = (),
) -> Setup | None:
    """Ask for a game with seats for those to `invite`, and for the levels in `computers`."""
    welcome, company = client.session.welcome, [*[HUMAN] * len(invite), *computers]
    games = [g for g in welcome.games if g in GAMES and GAMES[g].max_seats > len(company)]
    while game := await choose_game(ui, title, games):
        form = _Form(ui, title, Setup(game, [HUMAN]), _seat_kinds(welcome.levels), solo=False)
        setup, form.can_forbid_help = form.setup, client.session.has("people")
        if company:
            setup.others, setup.invite = list(company), list(invite)
            setup.options.pop("first", None)
        if not form.can_forbid_help:
            setup.hints = setup.take_backs = True
        if await form.fill():
            return setup
    return None


def _seat_kinds(levels: Sequence[str], auto: bool = False) -> list[str]:
    """The named levels come first, so that they are a step apart, and then the numbered ones."""
    numbered = [level for level in levels if level.startswith("level")]
    return [*(level for level in levels if level not in numbered), *[AUTO] * auto, *numbered, HUMAN]


class _Form:
    """It opens as it was last used with this `title` and game, or else as `fresh`."""

    def __init__(
        self, ui: UserInterface, title: str, fresh: Setup, kinds: Sequence[str], *, solo: bool
    ) -> None:
        self.ui, self.kinds, self.solo = ui, kinds, solo
        #: Whether hints and take-backs can be turned off.
        self.can_forbid_help = False
        self.game, self._key = GAMES[fresh.game], f"{title}: {fresh.game}"
        self._opened_as = self._last_used() or fresh
        self.setup = deepcopy(self._opened_as)
        self.menu = Menu[Choice](f"New game of {self.game.title}", lambda: list(self._items()))

    async def fill(self) -> bool:
        """Whether the person has chosen to start. The form is then remembered."""
        setup, profile = self.setup, self.ui.profile
        while isinstance(seat := await self.ui.choose(self.menu), int):
            taken = [self.ui.name, *(setup.name_of(s) for s in range(setup.seats) if s != seat)]
            text = f"What is player {seat + 1} called?"
            setup.names[seat] = await ask_name(self.ui, text, setup.name_of(seat), taken)
        if seat == "start" and profile and setup != self._opened_as:
            used = {self._key: replace(setup, invite=[])}
            profile.change(lambda notes: notes.setups.update(used))
        return seat == "start"

    def _last_used(self) -> Setup | None:
        """Unless it has something that the form no longer offers."""
        setup = self.ui.profile.notes().setups.get(self._key) if self.ui.profile else None
        if not setup or setup.game != self.game.name or setup.clock not in CLOCKS:
            return None
        try:
            setup.resolved()
            setup.names = {seat: check_name(name) for seat, name in setup.names.items()}
        except Refused:
            return None
        return setup if set(setup.others) <= set(self.kinds) else None

    def _items(self) -> Iterator[Item[Choice]]:
        setup, game, options = self.setup, self.game, self.setup.resolved()
        if setup.invite:
            yield Item("Send the invitation", "start", f"to {listed(setup.invite)}", game.summary)
        else:
            yield Item("Start" if self.solo else "Open the room", "start", help=game.summary)
        if game.max_seats > 2:
            counts = range(max(2, 1 + len(setup.invite)), game.max_seats + 1)
            explained = "How many play, with you."
            yield setting("Players", explained, counts, setup.seats, self._set_seats)
        for seat, other in list(enumerate(setup.others, 1))[len(setup.invite) :]:
            explained = self._explain(other)
            fill = partial(setup.others.__setitem__, seat - 1)
            yield setting(f"Player {seat + 1}", explained, self.kinds, other, fill, self._who)
            if self.solo and other == HUMAN:
                yield Item(f"Name of player {seat + 1}", seat, setup.name_of(seat))
        yield setting(
            "Who opens",
            "Who moves first. In a rematch the loser does.",
            (*range(setup.seats), "random"),
            options["first"],
            partial(_set_option, setup, self.menu, "first"),
            self._opener,
        )
        yield from house_rules(setup, self.menu)
        explained = "Whoever runs out of time loses."
        set_clock = partial(setattr, setup, "clock")
        yield setting("Clock", explained, CLOCKS, setup.clock, set_clock, clock_in_words)
        if not self.solo:
            explained = "A private room is not listed. Only those who have its code get in."
            yield self._switch("Private", explained, "private")
        if self.can_forbid_help:
            yield self._switch("Hints", "The others are told when someone takes a hint.", "hints")
        if self.can_forbid_help and game.open_information:
            yield self._switch("Take-backs", "A take-back needs everyone's consent.", "take_backs")

    def _switch(self, label: str, explained: str, field: str) -> Item[Choice]:
        now, put = getattr(self.setup, field), partial(setattr, self.setup, field)
        return setting(label, explained, (False, True), now, put, _yes_or_no)

    def _opener(self, seat: int | str) -> str:
        if isinstance(seat, str):
            return "by lot"
        named = ["you", *self.setup.invite]
        return named[seat] if seat < len(named) else f"player {seat + 1}"

    def _explain(self, other: str) -> str:
        if other == AUTO:
            return f"Goes up a level when you win, and down when you lose. Now {self._next_level}."
        following = " auto follows your results." * (AUTO in self.kinds)
        return f"A person, or the computer: level1 to level10.{following}"

    @cached_property
    def _next_level(self) -> str:
        return auto_level(self.ui, self.game.name)

    def _who(self, other: str) -> str:
        if other != HUMAN:
            return f"computer, {other}"
        return "at this keyboard" if self.solo else "whoever joins"

    def _set_seats(self, seats: int) -> None:
        others = self.setup.others
        self.setup.others = (others + [others[-1]] * seats)[: seats - 1]
        if self.setup.options.get("first") in range(seats, self.game.max_seats):
            del self.setup.options["first"]


def house_rules(setup: Setup, menu: Menu[Any]) -> Iterator[Item[Any]]:
    """A setting for each option of the game."""
    values = setup.resolved()
    for option in GAMES[setup.game].options:
        label, value = label_of(option), values[option.name]
        put = partial(_set_option, setup, menu, option.name)
        if isinstance(option, Number):
            # Options limit each other, so values that would be refused are left out.
            every = range(option.low, option.high + 1)
            allowed = [n for n in every if not _refusal_of(setup, option.name, n)]
            yield setting(label, option.help, allowed, value, put)
        else:
            yield setting(label, option.help, (False, True), value, put, _yes_or_no)


def _refusal_of(setup: Setup, name: str, value: object) -> str:
    try:
        GAMES[setup.game].resolve(setup.options | {name: value}, setup.seats)
    except Refused as refusal:
        return refusal.message
    return ""


def _set_option(setup: Setup, menu: Menu[Any], name: str, value: object) -> None:
    menu.notice = _refusal_of(setup, name, value)
    if not menu.notice:
        setup.options[name] = value


def setting(
    label: str,
    explained: str,
    values: Sequence[Any],
    value: object,
    put: Callable[[Any], None],
    spell: Callable[[Any], str] = str,
) -> Item[None]:
    """A menu's line for one of `values`. `put` is given the new one, and `spell` words each."""

    def step(by: int) -> None:
        put(values[(values.index(value) + by) % len(values)])

    return Item(label, None, spell(value), explained, step, [spell(each) for each in values])


def _yes_or_no(value: bool) -> str:
    return "yes" if value else "no"
