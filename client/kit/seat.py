"""How a bot behaves in one room: it moves once a turn, answers offers and agrees to rematches."""

from collections.abc import Callable

import trio

from pencilgames.client.kit.choosers import MoveChooser
from pencilgames.client.net.session import Session
from pencilgames.client.runner.process import Forfeit
from pencilgames.client.runner.turn import online_game_id
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused, quote
from pencilgames.protocol.games import find_game

#: Seconds for which a person may think about a rematch before a bot leaves.
_REMATCH_SECONDS = 30
_RETRY_SECONDS = 1


async def wait_for_pushes(session: Session) -> None:
    """Wait for the pushes that the last request caused: they come ahead of the next reply."""
    await session.ask(wire.Ping(), wire.Ok)


class BotSeat:
    """Acts on the latest that the session knows of a room, one request at a time.

    With `leaves_after_play` it leaves when no rematch is wanted; else it waits for new opponents.
    `on_resign` is given the reason for which the bot resigns, and its traceback.
    """

    def __init__(
        self,
        session: Session,
        chooser: MoveChooser,
        code: str,
        on_resign: Callable[[str, str], None],
    ) -> None:
        self.code = code
        self.leaves_after_play = False
        #: Whether a bot, like a person, is given time to ask for a rematch.
        self.waits_for_bots = False
        self.wants_more = False
        self.has_played = False
        self._session, self._chooser, self._on_resign = session, chooser, on_resign
        self._changed = trio.Event()
        self._answered: tuple[int, int | None] | None = None
        self._game_id = ""

    def wake(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        """Play until the seat is gone."""
        try:
            while room := self._session.rooms.get(self.code):
                self._changed = trio.Event()
                try:
                    await self._step(room, self._session.updates.get(self.code))
                except Refused:
                    # The room moved on meanwhile, or the server is in trouble. Look again.
                    await self._wait(_RETRY_SECONDS)
        finally:
            self._chooser.release(self._game_id)

    async def _step(self, room: wire.RoomInfo, update: wire.Update | None) -> None:
        if room.status == "waiting" or update is None or update.seat is None:
            if self.leaves_after_play and self.has_played:
                await self._ask(wire.Leave(self.code))
            else:
                await self._changed.wait()
        elif update.outcome:
            await self._after_game(room, update)
        elif room.offer and update.seat not in room.offer.accepted:
            kind = room.offer.kind
            await self._ask(wire.Answer(self.code, kind, kind == "take_back", update.number))
        elif update.seat in update.to_move and self._answered != (update.number, update.turn):
            await self._move(room, update)
        else:
            await self._changed.wait()

    async def _after_game(self, room: wire.RoomInfo, update: wire.Update) -> None:
        self._chooser.release(self._game_id)
        may_ask = self.waits_for_bots or any(player and not player.bot for player in room.players)
        if update.seat not in room.rematch and (room.rematch or self.wants_more):
            await self._ask(wire.Rematch(self.code, update.number))
        elif not self.leaves_after_play:
            await self._changed.wait()
        elif not may_ask or not await self._wait(_REMATCH_SECONDS):
            await self._ask(wire.Leave(self.code))

    async def _move(self, room: wire.RoomInfo, update: wire.Update) -> None:
        if (game_id := online_game_id(update)) != self._game_id:
            self._chooser.release(self._game_id)
            self._game_id = game_id
        try:
            move = await self._chooser.choose(update, room)
        except Failure as failure:
            detail = failure.detail if isinstance(failure, Forfeit) else ""
            await self._resign(update, str(failure), detail)
            return
        offer = self._session.rooms.get(self.code, room).offer
        if self._is_stale(update) or (offer and update.seat not in offer.accepted):
            return
        while True:
            try:
                await self._session.move(update, move)
                self._answered = update.number, update.turn
                return
            except Refused as refusal:
                if refusal.code == "unavailable":
                    await trio.sleep(_RETRY_SECONDS)
                    continue
                if refusal.code not in ("bad_notation", "illegal_move", "bad_message", "limit"):
                    raise
                self._chooser.release(self._game_id, bad_move=True)
                await self._resign(update, f"it played {quote(move)}: {refusal}", "")
                return

    def _is_stale(self, update: wire.Update) -> bool:
        """Whether the game has ended, or a move been taken back, since this update."""
        now = self._session.updates.get(self.code)
        if not now or now.number != update.number or update.seat not in now.to_move:
            return True
        return find_game(update.game).open_information and now.view != update.view

    async def _resign(self, update: wire.Update, reason: str, detail: str) -> None:
        if not self._is_stale(update):
            self._on_resign(reason, detail)
            await self._ask(wire.Resign(self.code, update.number))

    async def _ask(self, request: wire.AnyRequest) -> None:
        await self._session.ask(request, wire.Ok)
        await wait_for_pushes(self._session)

    async def _wait(self, seconds: float) -> bool:
        with trio.move_on_after(seconds):
            await self._changed.wait()
        return self._changed.is_set()
