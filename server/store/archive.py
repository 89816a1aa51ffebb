"""Keeping finished games, within what one player may make the store hold."""

import time
from collections import Counter
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from pencilgames.protocol.messages import Notice
from pencilgames.protocol.wire import frame
from pencilgames.server.config import CurrentConfig
from pencilgames.server.model.events import Delivery
from pencilgames.server.model.room import Room
from pencilgames.server.store import games
from pencilgames.server.store.rooms import EndedGame
from pencilgames.server.store.sql import Sql, emit

#: A player's total in the store is raised in steps of this size, to spare a write for each game.
_STEP_BYTES = 32 * 1024
_MOST_UNWRITTEN = 100_000
_FULL = "Your history on this server is full, so it keeps no more of your games. Ask its owner."


class GameArchive:
    """`add` is called inside commits, of which a server has one under way at a time."""

    def __init__(self, current: CurrentConfig, now: Callable[[], float]) -> None:
        self._current = current
        self._now = now
        self._unwritten: dict[int, int] = {}
        self._full: set[int] = set()
        self._empty_games: Counter[int] = Counter()
        self._minute_ends = 0.0

    def add(self, db: Sql, ended: Sequence[EndedGame]) -> None:
        kept = [game for game in ended if self._is_kept(db, game.room)]
        rows, history, now = [], [], time.time()
        for number, game in zip(db.game_ids(len(kept)), kept, strict=True):
            table, play, game.record = game.room.table, game.room.play, number
            assert play and play.state.outcome
            deal = replace(play.deal, rated=play.is_rated()) if play.deal.rated else play.deal
            story = deal, play.acts, play.state.outcome, now
            data = games.encode(games.StoredGame(table.game, table.options, *story))
            rows.append((number, int(table.private), data))
            history += games.history_rows(number, play.deal, table.private)
            for who in play.deal.players:
                if not who.level:
                    self._count(db, who.id, len(data) + games.OVERHEAD_BYTES)
        db.insert("games", rows)
        db.insert("history", history)

    def _is_kept(self, db: Sql, room: Room) -> bool:
        """A game is kept if one of its people still has room for it, or it is a tournament's."""
        if not (play := room.play) or room.table.tournament:
            return True
        players = play.deal.players
        people = [who.id for who in players if not who.level]
        if self._full and all(
            player in self._full and self._is_full(db, player) for player in people
        ):
            return False
        if any(act.move and not players[act.seat or 0].level for act in play.acts):
            return True
        if (now := self._now()) >= self._minute_ends:
            self._empty_games, self._minute_ends = Counter(), now + 60
        self._empty_games.update(people)
        limit = self._current.config.limits.empty_games_per_minute
        return not people or min(self._empty_games[player] for player in people) <= limit

    def _count(self, db: Sql, player: int, size: int) -> None:
        size += self._unwritten.pop(player, 0)
        if size < _STEP_BYTES and len(self._unwritten) < _MOST_UNWRITTEN:
            self._unwritten[player] = size
            return
        db.run("UPDATE players SET stored = stored + ? WHERE id = ?", size, player)
        if player not in self._full and self._is_full(db, player):
            self._full.add(player)
            emit(db, Delivery([player], frame(Notice(_FULL))))

    def _is_full(self, db: Sql, player: int) -> bool:
        most = self._current.config.limits.history_mib_per_player * 2**20
        return bool(db.rows("SELECT 1 FROM players WHERE id = ? AND stored >= ?", player, most))
