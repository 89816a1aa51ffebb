"""Ratings, by the Plackett-Luce model of openskill, and leaderboards."""

from collections.abc import Sequence

from openskill.models import PlackettLuce

from pencilgames.protocol.game import Outcome
from pencilgames.protocol.messages import Leaderboard, Standing
from pencilgames.server.model.room import Occupant, Room
from pencilgames.server.store.sql import Sql

LEADERS = 100

_STANDINGS = """SELECT name, bot, rating, wins, ties, losses
    FROM ratings JOIN players ON players.id = ratings.player WHERE game = ?"""


def rate_games(db: Sql, rooms: Sequence[Room]) -> None:
    for room in rooms:
        if (play := room.play) and play.deal.rated and play.state.outcome:
            _rate(db, room.table.game, play.deal.players, play.state.outcome)


def _rate(db: Sql, game: str, players: Sequence[Occupant], outcome: Outcome) -> None:
    model = PlackettLuce()
    keys = [(who.id, game) for who in players]
    before = {}
    for key in sorted(keys):
        first = "INSERT INTO ratings VALUES (?, ?, ?, ?, 0, 0, 0, 0) ON CONFLICT DO NOTHING"
        db.run(first, *key, model.mu, model.sigma)
        query = f"SELECT mu, sigma FROM ratings WHERE player = ? AND game = ?{db.for_update}"
        before[key] = db.rows(query, *key)[0]
    won = [seat in outcome.winners for seat in range(len(players))]
    teams = [[model.rating(*before[key])] for key in keys]
    after = model.rate(teams, ranks=[0 if winner else 1 for winner in won])
    for key, (new,), winner in zip(keys, after, won, strict=True):
        tie = not outcome.winners
        db.run(
            """UPDATE ratings SET mu = ?, sigma = ?, rating = ?,
            wins = wins + ?, ties = ties + ?, losses = losses + ? WHERE player = ? AND game = ?""",
            *(new.mu, new.sigma, round(1000 + 40 * new.ordinal())),
            *(int(winner), int(tie), int(not winner and not tie), *key),
        )


def leaderboard(db: Sql, asker: Occupant, game: str) -> Leaderboard:
    def standings(rest: str, argument: int) -> tuple[Standing, ...]:
        rows = db.rows(f"{_STANDINGS} {rest}", game, argument)
        return tuple(Standing(name, bool(bot), *figures) for name, bot, *figures in rows)

    own = standings("AND player = ?", asker.id)
    best = standings("ORDER BY rating DESC LIMIT ?", LEADERS)
    best = tuple(sorted(best, key=lambda line: (-line.rating, line.name)))
    return Leaderboard(game, best, own[0] if own else None)
