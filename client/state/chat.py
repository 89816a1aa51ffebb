"""The latest lines said in a room or a lobby."""

from collections import deque
from typing import NamedTuple

_KEPT = 200


class ChatLine(NamedTuple):
    """A line of chat, or with no `name`, news of the place. `number` counts up from 1."""

    number: int
    name: str | None
    text: str


class ChatLog(deque[ChatLine]):
    def __init__(self) -> None:
        super().__init__(maxlen=_KEPT)

    def add(self, text: str, name: str | None = None) -> None:
        self.append(ChatLine(self[-1].number + 1 if self else 1, name, text))
