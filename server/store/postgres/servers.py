"""Which servers are alive. Being wrongly taken for dead costs a server nothing but a re-read."""

from pencilgames.server.model.events import VisitChanged
from pencilgames.server.store.postgres.setup import TIDYING
from pencilgames.server.store.sql import Sql

#: A server that has not committed for this long is frozen or cut off.
SILENCE_SECONDS = 5

_DEAD = """(seen < now() - ? * interval '1 second' OR NOT EXISTS (
    SELECT 1 FROM pg_stat_activity WHERE application_name = 'pencilgames ' || servers.id))"""


def session_name(server: int) -> str:
    return f"pencilgames {server}"


def shared_time(db: Sql) -> float:
    """Servers charge clocks by one another's times, so all take the database's."""
    return float(db.rows("SELECT extract(epoch FROM clock_timestamp())::float8")[0][0])


def join(db: Sql, now: float) -> float:
    """Returns when play last became possible: now, unless other servers have kept it going."""
    query = f"SELECT max(resumed) FROM servers WHERE alive AND NOT {_DEAD}"
    (since,) = db.rows(query, SILENCE_SECONDS)[0]
    resumed: float = now if since is None else since
    db.run("INSERT INTO servers VALUES (?, 0, now(), ?)", db.server, resumed)
    return resumed


def sign_out_dead(db: Sql, now: float) -> list[VisitChanged]:
    """End dead servers' sessions, and sign their players out. Returns what the others are told."""
    if not db.rows("SELECT pg_try_advisory_xact_lock(?)", TIDYING)[0][0]:
        return []
    query = f"SELECT id FROM servers WHERE alive AND id <> ? AND {_DEAD}"
    for (server,) in db.rows(query, db.server, SILENCE_SECONDS):
        db.run(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE application_name = ? AND usename = current_user""",
            session_name(server),
        )
        db.run("UPDATE servers SET alive = false, buried = buried + 1 WHERE id = ?", server)
    # A locked player is signing in somewhere else. If that fails, the next round finds them.
    gone = db.rows(
        """UPDATE players SET server = NULL, seen = ? WHERE id = ANY(ARRAY(
            SELECT id FROM players WHERE server = ANY(ARRAY(SELECT id FROM servers WHERE NOT alive))
            LIMIT 2000 FOR UPDATE SKIP LOCKED))
        RETURNING id, visit, ARRAY(SELECT room FROM seats WHERE player = players.id)""",
        now,
    )
    departures = [VisitChanged(player, visit, False, rooms) for player, visit, rooms in gone]
    for departure in departures:
        db.post(departure)
    return departures


def prune(db: Sql) -> None:
    if db.rows("SELECT pg_try_advisory_xact_lock(?)", TIDYING)[0][0]:
        db.run("DELETE FROM bulletins WHERE made < now() - interval '30 seconds'")
        db.run(
            """DELETE FROM servers WHERE NOT alive AND seen < now() - interval '1 hour'
            AND NOT EXISTS (SELECT 1 FROM players WHERE server = servers.id)"""
        )
