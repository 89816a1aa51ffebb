"""What every screen has: a frame, controls and text boxes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from pencilgames.client.state.chat import ChatLine
from pencilgames.client.web.elements import Child, Element, element

T = TypeVar("T")

#: The control that the browser's own Back stands for.
BACK = "back"
_CHAT_SHOWN = 50
_revisions = count()


class Drawing(NamedTuple):
    """`status` goes first in the tab's title."""

    title: str
    main: Element
    corner: str = ""
    status: str = ""


class TextBox:
    """The page keeps what is being typed, until `set` replaces it."""

    def __init__(self, name: str, text: str = "") -> None:
        self.name = name
        self.set(text)

    def set(self, text: str) -> None:
        self.text, self._revision = text, next(_revisions)

    def draw(self, control: str, label: str, button: str, **attributes: object) -> Element:
        attributes = {"autocomplete": "off", "maxlength": 1000, "enterkeyhint": "send"} | attributes
        box = element(
            "input", id=self.name, data_text=self.text, data_revision=self._revision, **attributes
        )
        return element(
            "form.text-box",
            element("label", label, for_=self.name),
            box,
            element("button", button),
            data_control=control,
            key=self.name,
        )


class BrowserScreen(ABC, Generic[T]):
    """A guest can use only the `controls` of the latest drawing.

    So a control's name holds whatever must still be true when its tap arrives, such as the turn.
    """

    #: What going back is called. Empty where there is nowhere to go back to.
    back_label = "Back"

    def __init__(self) -> None:
        self.controls: dict[str, Callable[[str], object]] = {}
        self.finished = False
        self.result: T | None = None
        #: Sentences for a screen reader, which the interface takes away.
        self.spoken: list[str] = []

    @abstractmethod
    def draw(self) -> Drawing: ...

    def advance(self) -> float | None:
        """Catch up with passing time. Returns the seconds until that is next needed."""
        return None

    @property
    def sending(self) -> bool:
        """Whether a move is on its way, so that the page must be ready to send it again."""
        return False

    def finish(self, result: T | None = None) -> None:
        self.finished, self.result = True, result

    def go_back(self) -> None:
        self.finish()

    def control(self, name: str, run: Callable[[str], object]) -> str:
        """Offer a control, which is given the text of its box or list, if any."""
        while name in self.controls:
            name += "+"
        self.controls[name] = run
        return name

    def button(
        self, selector: str, name: str, run: Callable[[], object], *content: Child, **more: object
    ) -> Element:
        name = self.control(name, lambda _: run())
        return element(selector, *content, data_control=name, **{"key": name} | more)


def section(name: str, heading: str, *content: Child) -> Element:
    return element(f"section.{name}", element("h2", heading), *content, key=name)


def scrolling_list(label: str, items: Iterable[Element]) -> Element:
    """A list that stays scrolled to its end as it grows."""
    return element("ol.scrolling", *items, tabindex=0, aria_label=label)


def chat_line(selector: str, line: ChatLine, styles: Mapping[str, str]) -> Element:
    if not line.name:
        return element(f"{selector}.faint", line.text, key=line.number)
    name = element(f"b.{styles.get(line.name, '')}", element("bdi", line.name), ": ")
    return element(selector, name, element("bdi", line.text), key=line.number)


class ChatPanel:
    """Lines of chat over a box to type in. Lines that arrive while it is on show are spoken."""

    def __init__(self) -> None:
        self.box = TextBox("chat")
        self._heard: int | None = None

    def draw(
        self,
        screen: BrowserScreen[T],
        chat: Iterable[ChatLine],
        say: Callable[[str], object],
        styles: Mapping[str, str],
        place: str,
    ) -> Element:
        lines = list(chat)[-_CHAT_SHOWN:]
        for number, name, text in lines:
            if self._heard is not None and number > self._heard:
                screen.spoken.append(f"Chat from {name}: {text}" if name else text)
        self._heard = lines[-1].number if lines else 0
        control = screen.control(f"say {place}", lambda text: text.strip() and say(text.strip()))
        said = (chat_line("li", line, styles) for line in lines)
        return section(
            "chat",
            "Chat",
            scrolling_list("Chat", said) if lines else None,
            self.box.draw(control, "Say", "Send"),
        )
