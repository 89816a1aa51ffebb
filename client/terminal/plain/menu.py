"""A menu in lines of text: prints what has changed, and takes a number or a word."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from pencilgames.client.terminal.plain.console import Console
from pencilgames.client.terminal.plain.numbering import Numbering
from pencilgames.client.terminal.plain.panel import PlainPanel
from pencilgames.client.ui.interface import Item, Menu, UserInterface

T = TypeVar("T")


class PlainMenu(Generic[T]):
    def __init__(
        self, ui: UserInterface, console: Console, menu: Menu[T], panel: PlainPanel | None
    ) -> None:
        self.ui, self.console, self.menu, self.panel = ui, console, menu, panel
        self._numbering = Numbering[T]()
        #: The items and the lines as they were last printed.
        self._items: dict[int, Item[T]] = {}
        self._printed: list[str] = []

    async def run(self) -> T | None:
        while True:
            self._print_changes()
            if not self._items:
                return None
            if not (received := await self.console.unless_woken(self.console.read_or_quit)):
                continue
            (line,) = received
            word, _, rest = line.strip().partition(" ")
            word, rest = word.lower().removeprefix("/"), rest.strip()
            if word == "back":
                return None
            if await self._obey(word, rest):
                continue
            if self.menu.typed and word and (len(word) > 3 or not word.isdecimal()):
                return self.menu.typed(line + "\n")
            if not (item := self._find(word or "1")):
                continue
            if not item.step:
                return item.result
            self.menu.notice = change_setting(item, rest) or self.menu.notice

    def _print_changes(self) -> None:
        menu, panel, write = self.menu, self.panel, self.console.write
        before, self._items = self._items, self._numbering.update(menu.items())
        page = _page(menu, self._items)
        if not self._printed:  # the corner is said only here, since it counts tries to reconnect
            write("", *filter(None, [menu.title, menu.corner(), panel.who() if panel else ""]))
        write(
            *(f"Gone: {n}. {item.label}." for n, item in before.items() if n not in self._items),
            *(line for line in page if line not in self._printed),
            *(panel.changes() if panel else ()),
            *filter(None, [menu.notice]),
        )
        self._printed, menu.notice = page, ""

    async def _obey(self, word: str, rest: str) -> bool:
        """Whether the word is a command."""
        if word == "quit":
            await self.ui.quit()
        elif word in ("list", "help"):
            self._printed = []
        elif word == "hash":
            self.console.write_hashes()
        elif self.panel and word == "who":
            self.console.write(self.panel.who(everyone=True))
        elif self.panel and word == "say" and rest:
            self.panel.panel.say(rest)
        else:
            return False
        return True

    def _find(self, word: str) -> Item[T] | None:
        """The item with this number. If there is none, the menu's notice says why."""
        number = int(word) if word.isdecimal() and len(word) < 9 else 0
        if item := self._numbering.update(self.menu.items()).get(number):
            return item
        if gone := self._numbering.announced.get(number):
            self.menu.notice = f"{gone.label} is no longer there. Type list to hear what is."
        else:
            self.menu.notice = f"Type a number from 1 to {max(self._items)}, list, back or quit."
        return None


def _page(menu: Menu[T], items: Mapping[int, Item[T]]) -> list[str]:
    lines = [*(line.strip() for line in menu.intro()), *menu.example]
    lines += menu.table().spoken if menu.table else ()
    for number, item in items.items():
        detail = f": {' '.join(item.detail.split())}" if item.detail else ""
        lines.append(f"{number}. {item.label}{detail.rstrip('.')}. {item.help}".strip())
    if items:
        settings = any(item.step for item in items.values())
        setting = " For a setting, add its new value." if settings else ""
        lines.append(f"Type a number, back or quit.{setting}")
    if menu.panel:
        lines.append("Type say and a line to chat, or who to hear who is here.")
    return list(filter(None, lines))


def change_setting(item: Item[T], typed: str) -> str:
    """Step to the one value that `typed` picks out, or else say what values there are."""
    assert item.step
    values, typed = list(item.values), typed.lower()
    whole = [value for value in values if typed in (value.lower(), *value.lower().split(", "))]
    found = whole or [value for value in values if typed and typed in value.lower()]
    if len(found) == 1:
        item.step(values.index(found[0]) - values.index(item.detail))
        return ""
    if len(values) >= 12 and values[0].isdecimal():
        return f"After the number, give a value from {values[0]} to {values[-1]}."
    return f"After the number, give one of these: {'; '.join(values)}."
