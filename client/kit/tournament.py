"""A bot's entry in a tournament. The server seats it, so this only enters and waits for the end."""

from collections.abc import Callable

import trio

from pencilgames.client.kit.seat import MoveChooser
from pencilgames.client.net.session import Session
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import find_game

#: The server says when a tournament ends. This is for learning of a withdrawal.
_LOOK_SECONDS = 30


class TournamentEntry:
    """Set `look_again` when the tournament may have ended."""

    def __init__(
        self, session: Session, chooser: MoveChooser, code: str, on_status: Callable[[str], None]
    ) -> None:
        self.look_again = trio.Event()
        self._session, self._chooser, self._code = session, chooser, code
        self._on_status = on_status

    async def run(self) -> None:
        """Return when it is over. Raises `Failure` if the bot is refused or withdrawn."""
        if not self._session.has("tournaments"):
            raise Failure("This server has no tournaments. Ask its owner to upgrade it.")
        info = await self._look()
        if info.status != "over" or info.you is None:
            for game in map(find_game, dict.fromkeys((info.game, *info.rotation))):
                options = {
                    o.name: info.options[o.name] for o in game.options if o.name in info.options
                }
                await self._chooser.prepare(game.name, game.resolve(options, 2))
            await self._session.ask(wire.EnterTournament(self._code), wire.Ok)
            self._on_status(f"{self._session.welcome.name} has entered {info.tournament}.")
        while True:
            info = await self._look()
            own = next((line for line in info.standings if line.entrant == info.you), None)
            if info.status == "over":
                break
            if not own or own.withdrawn:
                raise Failure(f"The bot is out of {info.tournament}. Run this again to come back.")
            with trio.move_on_after(_LOOK_SECONDS):
                await self.look_again.wait()
        place = f"Rank {own.rank} of {len(info.standings)}, points {own.points:g}." if own else ""
        self._on_status(" ".join(filter(None, [f"{info.tournament} is over.", info.note, place])))

    async def _look(self) -> wire.TournamentInfo:
        while True:
            self.look_again = trio.Event()
            try:
                return await self._session.ask(wire.GetTournament(self._code), wire.TournamentInfo)
            except Refused as refusal:
                if refusal.code != "unavailable":
                    raise
            await trio.sleep(1)
