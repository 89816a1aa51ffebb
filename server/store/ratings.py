"""Ratings, by the Plackett-Luce model of openskill, and leaderboards.

A game moves a rating by only a part of what the model says when it is weak evidence: against a
newcomer, who may be a throwaway name, or against the same opponent again and again.
"""

from collections.abc import Sequence
from typing import Any

from openskill.models import PlackettLuce

from pencilgames.protocol.errors import Refused
from pencilgames.protocol.game import Outcome
from pencilgames.protocol.messages import Leaderboard, Rated, RatingChange, Standing
from pencilgames.protocol.wire import frame
from pencilgames.server.model.events import Delivery
from pencilgames.server.model.room import Occupant, Play
from pencilgames.server.store.rooms import EndedGame
from pencilgames.server.store.sql import Sql, emit

LEADERS = 100
#: A player is a newcomer for so many games, and provisional until their games weigh as much.
ESTABLISHED_GAMES = 5

_DAY = 86400
#: In `meetings`, all newcomers count as this one opponent.
_NEWCOMERS = 0
_NEWCOMER_SECONDS = 7 * _DAY
_FREE_LEAVES, _FIRST_WAIT, _LONGEST_WAIT = 2, 60, 3600
_LEAVES_FORGOTTEN_SECONDS = 2 * _LONGEST_WAIT

_FIRST_RATING = (
    "INSERT INTO ratings VALUES (?, ?, ?, ?, 1000, 0, 0, 0, 0, 0) ON CONFLICT DO NOTHING"
)
_STANDINGS = """SELECT name, bot, rating, wins, ties, losses, established
    FROM ratings JOIN players ON players.id = ratings.player WHERE game = ?"""
_NOT_BANNED = "NOT EXISTS (SELECT 1 FROM bans WHERE target = 'player ' || id AND until > ?)"


def rate_games(db: Sql, ended: Sequence[EndedGame]) -> None:
    for game in ended:
        table, play = game.room.table, game.room.play
        if play and play.deal.rated and (outcome := play.state.outcome):
            changes = _rate(db, table.game, play, outcome) if play.is_rated() else ()
            if not changes:
                _count_leaves(db, play, outcome)
            push = Rated(table.code, table.number, changes)
            emit(db, Delivery([who.id for who in play.deal.players], frame(push)))


def _rate(db: Sql, game: str, play: Play, outcome: Outcome) -> tuple[RatingChange, ...]:
    model, players, before = PlackettLuce(), play.deal.players, {}
    for player in sorted(who.id for who in players):
        db.run(_FIRST_RATING, player, game, model.mu, model.sigma)
        query = f"""SELECT mu, sigma, rating, evidence, wins + ties + losses FROM ratings
            WHERE player = ? AND game = ?{db.for_update}"""
        before[player] = db.rows(query, player, game)[0]
    won, tie = [seat in outcome.winners for seat in range(len(players))], not outcome.winners
    teams = [[model.rating(*before[who.id][:2])] for who in players]
    after = model.rate(teams, ranks=[0 if winner else 1 for winner in won])
    changes = []
    for who, (full,), winner in zip(players, after, won, strict=True):
        mu, sigma, old, evidence, _ = before[who.id]
        others = {other: row[-1] for other, row in before.items() if other != who.id}
        weight = min(_weight(db, who.id, *pair, game, play.since) for pair in others.items())
        mu, sigma = mu + weight * (full.mu - mu), sigma + weight * (full.sigma - sigma)
        rating = round(1000 + 40 * (mu - 3 * sigma))
        established = evidence + weight >= ESTABLISHED_GAMES
        db.run(
            """UPDATE ratings SET mu = ?, sigma = ?, rating = ?, evidence = ?, established = ?,
            wins = wins + ?, ties = ties + ?, losses = losses + ? WHERE player = ? AND game = ?""",
            *(mu, sigma, rating, evidence + weight, int(established)),
            *(int(winner), int(tie), int(not winner and not tie), who.id, game),
        )
        changes.append(RatingChange(who.name, old, rating, not established))
    return tuple(changes)


def _weight(db: Sql, player: int, other: int, others_games: int, game: str, now: float) -> float:
    """A run of games against newcomers adds up to one game, and one against a rival to three."""
    weight = min(1.0, 0.5 ** (_meet(db, player, other, game, now, _DAY) - 2))
    if others_games < ESTABLISHED_GAMES:
        weight *= 0.5 ** _meet(db, player, _NEWCOMERS, game, now, _NEWCOMER_SECONDS)
    return float(weight)


def _meet(db: Sql, player: int, other: int, game: str, now: float, seconds: float) -> int:
    """Count a game, and return how many there have been within `seconds` of the first."""
    key = "player = ? AND other = ? AND game = ?"
    db.run(f"DELETE FROM meetings WHERE {key} AND until < ?", player, other, game, now)
    db.run(
        """INSERT INTO meetings VALUES (?, ?, ?, 1, ?)
        ON CONFLICT (player, other, game) DO UPDATE SET games = meetings.games + 1""",
        *(player, other, game, now + seconds),
    )
    return int(db.rows(f"SELECT games FROM meetings WHERE {key}", player, other, game)[0][0])


def _count_leaves(db: Sql, play: Play, outcome: Outcome) -> None:
    """Losing a rated game before each side has moved counts as leaving it."""
    statement = """UPDATE players SET left_at = ?,
        leaves = CASE WHEN left_at > ? THEN leaves + 1 ELSE 1 END WHERE id = ?"""
    for seat, who in enumerate(play.deal.players):
        if outcome.winners and seat not in outcome.winners:
            db.run(statement, play.since, play.since - _LEAVES_FORGOTTEN_SECONDS, who.id)


def check_leaves(db: Sql, player: int, now: float) -> None:
    for leaves, left_at in db.rows("SELECT leaves, left_at FROM players WHERE id = ?", player):
        penalty = min(_FIRST_WAIT * 2 ** min(leaves - _FREE_LEAVES - 1, 10), _LONGEST_WAIT)
        if leaves > _FREE_LEAVES and 0 < (wait := left_at + penalty - now) <= penalty + 1:
            raise Refused(
                "limit",
                f"You have left {leaves} quick matches before they began. "
                f"Ask again in {round(wait + 0.5)} seconds, or create a room.",
            )


def _standing(row: Sequence[Any]) -> Standing:
    name, bot, rating, wins, ties, losses, established = row
    return Standing(name, bool(bot), rating, wins, ties, losses, not established)


def leaderboard(db: Sql, asker: Occupant, game: str, now: float) -> Leaderboard:
    own = db.rows(f"{_STANDINGS} AND player = ?", game, asker.id)
    order = "ORDER BY established DESC, rating DESC LIMIT ?"
    rows = db.rows(f"{_STANDINGS} AND {_NOT_BANNED} {order}", game, now, LEADERS)
    best = sorted(
        map(_standing, rows), key=lambda line: (line.provisional, -line.rating, line.name)
    )
    return Leaderboard(game, tuple(best), _standing(own[0]) if own else None)


def of_player(db: Sql, player: int) -> dict[str, Standing]:
    games = db.rows("SELECT game FROM ratings WHERE player = ?", player)
    query = f"{_STANDINGS} AND player = ?"
    return {game: _standing(db.rows(query, game, player)[0]) for (game,) in games}


def reset(db: Sql, player: int, game: str | None) -> int:
    """Delete a player's rating in one game, or with None in all. Returns how many there were."""
    where = "player = ? AND game = coalesce(?, game)"
    db.run(f"DELETE FROM meetings WHERE {where}", player, game)
    return db.run(f"DELETE FROM ratings WHERE {where}", player, game)
