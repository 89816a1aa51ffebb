"""Which servers are alive. Being wrongly taken for dead costs a server nothing but a re-read."""

from pencilgames.server.model.events import VisitChanged
from pencilgames.server.store import rooms
from pencilgames.server.store.postgres.setup import TIDYING
from pencilgames.server.store.sql import Sql

#: A server that has not committed for this long is frozen or cut off.
SILENCE_SECONDS = 5

_DEAD = """(abs(extract(epoch FROM clock_timestamp() - seen)) > ? OR NOT EXISTS (
    SELECT 1 FROM pg_stat_activity WHERE application_name = 'pencilgames ' || servers.id))"""


def session_name(server: int) -> str:
    return f"pencilgames {server}"


def shared_time(db: Sql) -> float:
    """The time on the running servers, or on the database's machine if there is none.

    Servers charge clocks by one another's times, so they must agree even if a system clock is set.
    """
    query = f"""SELECT own_time + extract(epoch FROM clock_timestamp() - seen)::float8
        FROM servers WHERE alive AND own_time IS NOT NULL AND NOT {_DEAD} ORDER BY seen DESC"""
    wall = "SELECT extract(epoch FROM clock_timestamp())::float8"
    return float((db.rows(query, SILENCE_SECONDS) or db.rows(wall))[0][0])


def join(db: Sql, now: float) -> float:
    """Returns when play last became possible: now, unless other servers have kept it going."""
    query = f"SELECT max(resumed) FROM servers WHERE alive AND NOT {_DEAD}"
    (since,) = db.rows(query, SILENCE_SECONDS)[0]
    if since is None:
        rooms.wake_all(db)
    resumed: float = now if since is None else since
    statement = """INSERT INTO servers (id, posted, seen, resumed, own_time)
        VALUES (?, 0, clock_timestamp(), ?, ?)"""
    db.run(statement, db.server, resumed, now)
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
    departures = [VisitChanged(player, visit, False, codes, True) for player, visit, codes in gone]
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
