"""A hint in words: the move, why it is good, and in Battleship the map."""

import trio

from pencilgames.client.coach.games import find_coach
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Update


async def explain_hint(local: LocalPlayers, update: Update, move: str) -> str:
    """The notice for a hinted move. It is worked out from the seat's own view alone."""
    seat, options = update.seat, local.room.info.options
    assert seat is not None

    def explain() -> str:
        if update.game == "battleship" and update.view.phase == "firing":
            from pencilgames.client.coach.ship_map import map_ships

            local.mapped = update, map_ships(update.view, seat)
        return find_coach(find_game(update.game), options).reason(update.view, seat, move)

    reason = await trio.to_thread.run_sync(explain, abandon_on_cancel=True)
    return f"Hint: {move} {reason}." if reason else f"Hint: {move}"
