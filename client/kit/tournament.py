"""A bot's entry in a tournament. The server seats it, so this only enters and waits for the end."""

from collections.abc import Callable

import trio

from pencilgames.client.kit.choosers import MoveChooser
from pencilgames.client.net.session import Session
from pencilgames.protocol import messages as wire
from pencilgames.protocol.errors import Failure, Refused
from pencilgames.protocol.games import find_game

#: The server says when a tournament ends. This is for learning of a withdrawal.
LOOK_SECONDS = 30


async def look_up(session: Session, code: str) -> wire.TournamentInfo:
    if not session.has("tournaments"):
        raise Failure("This server has no tournaments. Ask its owner to upgrade it.")
    while True:
        try:
            return await session.ask(wire.GetTournament(code), wire.TournamentInfo)
        except Refused as refusal:
            if refusal.code != "unavailable":
                raise
        await trio.sleep(1)


def own_line(info: wire.TournamentInfo) -> wire.EntrantLine | None:
    """Raises `Failure` if the tournament goes on without the bot."""
    own = next((line for line in info.standings if line.entrant == info.you), None)
    if info.status != "over" and (not own or own.withdrawn):
        raise Failure(f"The bot is out of {info.tournament}. Enter it again to come back.")
    return own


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
        info = await look_up(self._session, self._code)
        if info.status != "over" or info.you is None:
            for game in map(find_game, dict.fromkeys((info.game, *info.rotation))):
                options = {
                    o.name: info.options[o.name] for o in game.options if o.name in info.options
                }
                await self._chooser.prepare(game.name, game.resolve(options, 2))
            await self._session.ask(wire.EnterTournament(self._code), wire.Ok)
            self._on_status(f"{self._session.welcome.name} has entered {info.tournament}.")
        while True:
            self.look_again = trio.Event()
            info = await look_up(self._session, self._code)
            own = own_line(info)
            if info.status == "over":
                break
            with trio.move_on_after(LOOK_SECONDS):
                await self.look_again.wait()
        place = f"Rank {own.rank} of {len(info.standings)}, points {own.points:g}." if own else ""
        self._on_status(" ".join(filter(None, [f"{info.tournament} is over.", info.note, place])))
