"""The form for a new game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, Literal

from msgspec.structs import replace

from pencilgames.client.coach.progress import AUTO, GameProgress
from pencilgames.client.state.profile import ProfileNotes
from pencilgames.client.state.setup import HUMAN, Setup
from pencilgames.client.ui.interface import Item, Menu, Question, UserInterface
from pencilgames.client.ui.wording import clock_in_words, listed
from pencilgames.protocol.clock import read_clock
from pencilgames.protocol.errors import Refused
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.options import Number
from pencilgames.protocol.text import check_name, name_key

CLOCKS = (None, *map(read_clock, ("1+1", "3+2", "5+3", "10+5", "20+10", "10s", "30s", "120s")))

#: Start, or name the person in that seat. A setting is changed in place, and chooses nothing.
Choice = Literal["start"] | int | None


async def choose_game(ui: UserInterface, title: str, games: Sequence[str] = ()) -> str | None:
    """One of `games`, or of all that we know."""
    offered = [game for game in GAMES.values() if game.name in (games or GAMES)]
    items = [Item(game.title, game.name, game.summary) for game in offered]
    return await ui.pick(title, items)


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


async def new_game(
    ui: UserInterface,
    title: str,
    other: str,
    levels: Sequence[str],
    *,
    solo: bool,
    games: Sequence[str] = (),
    invite: Sequence[str] = (),
    computers: Sequence[str] = (),
    help_settings: bool = False,
) -> Setup | None:
    """Ask for a game and its settings. `other` fills each further seat to begin with.

    The form for each `title` and game opens as it was last used, but with seats for those to
    `invite` and the levels in `computers`. With `help_settings`, hints and take-backs can be off.
    """
    # The named levels come first, so that they are a step apart, and then the numbered ones.
    named = [level for level in levels if not level.startswith("level")]
    following = [AUTO] if solo and ui.profile else []
    kinds = (*named, *following, *(level for level in levels if level not in named), HUMAN)
    company = [*[HUMAN] * len(invite), *computers]
    games = [
        game for game in games or GAMES if game in GAMES and GAMES[game].max_seats > len(company)
    ]
    while game := await choose_game(ui, title, games):
        key = f"{title}: {game}"
        last = _last_used(ui, key, game, kinds) or Setup(game, [other], private=solo)
        setup = deepcopy(last)
        if company:
            setup.others, setup.invite = list(company), list(invite)
            setup.options.pop("first", None)
        if not help_settings:
            setup.hints = setup.take_backs = True
        if await _Form(ui, setup, kinds, solo, help_settings).fill():
            if ui.profile and setup != last:
                ui.profile.change(partial(_remember, key, replace(setup, invite=[])))
            return setup
    return None


def _last_used(ui: UserInterface, key: str, game: str, kinds: Sequence[str]) -> Setup | None:
    """Unless it has something that the form no longer offers."""
    setup = ui.profile.notes().setups.get(key) if ui.profile else None
    if setup and setup.game == game and set(setup.others) <= set(kinds) and setup.clock in CLOCKS:
        with suppress(Refused):
            setup.resolved()
            setup.names = {seat: check_name(name) for seat, name in setup.names.items()}
            return setup
    return None


def _remember(key: str, setup: Setup, notes: ProfileNotes) -> None:
    notes.setups[key] = setup


class _Form:
    def __init__(
        self, ui: UserInterface, setup: Setup, kinds: Sequence[str], solo: bool, help_settings: bool
    ) -> None:
        self.help_settings = help_settings
        self.ui, self.setup, self.kinds, self.solo = ui, setup, kinds, solo
        self.game = GAMES[setup.game]
        self.menu: Menu[Choice] = Menu(
            f"New game of {self.game.title}", lambda: list(self._items())
        )

    async def fill(self) -> bool:
        setup = self.setup
        while isinstance(seat := await self.ui.choose(self.menu), int):
            taken = [self.ui.name, *(setup.name_of(s) for s in range(setup.seats) if s != seat)]
            text = f"What is player {seat + 1} called?"
            setup.names[seat] = await ask_name(self.ui, text, setup.name_of(seat), taken)
        return seat == "start"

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
                yield Item(
                    f"Name of player {seat + 1}", seat, setup.name_of(seat), "Enter sets it."
                )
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
            set_private = partial(setattr, setup, "private")
            yield setting(
                "Private", explained, (False, True), setup.private, set_private, _yes_or_no
            )
        if self.help_settings:
            explained = "The others are told when someone takes a hint."
            set_hints = partial(setattr, setup, "hints")
            yield setting("Hints", explained, (False, True), setup.hints, set_hints, _yes_or_no)
        if self.help_settings and game.open_information:
            explained, now = "A take-back needs everyone's consent.", setup.take_backs
            set_take_backs = partial(setattr, setup, "take_backs")
            yield setting("Take-backs", explained, (False, True), now, set_take_backs, _yes_or_no)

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
        kept = self.ui.profile.games() if self.ui.profile else []
        return GameProgress(kept, self.game.name).next_level(self.ui.computer.levels)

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
        label, value = option.name.replace("_", " ").capitalize(), values[option.name]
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
) -> Item[Choice]:
    def step(by: int) -> None:
        put(values[(values.index(value) + by) % len(values)])

    return Item(label, None, spell(value), explained, step, [spell(each) for each in values])


def _yes_or_no(value: bool) -> str:
    return "yes" if value else "no"
