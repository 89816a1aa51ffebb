"""What chooses a bot's moves on a server, without holding up its connection."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pencilgames.client.bots import check_level
from pencilgames.client.bots.computer import Computer
from pencilgames.client.kit.seat import Mind
from pencilgames.protocol.messages import RoomInfo, Update


class _LevelMind:
    def __init__(self, computer: Computer, level: str) -> None:
        self._computer, self._level = computer, level

    async def choose(self, update: Update, room: RoomInfo) -> str:
        return await self._computer.choose(self._level, update, room.options)

    def release(self, room: str) -> None:
        pass


@asynccontextmanager
async def open_mind(bot: str) -> AsyncIterator[Mind]:
    async with Computer() as computer:
        yield _LevelMind(computer, check_level(bot))
