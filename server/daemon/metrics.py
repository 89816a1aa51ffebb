"""Prometheus metrics at /metrics, and a health check at /health."""

from collections.abc import Iterator
from http import HTTPStatus

import trio
from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from pencilgames.server.admin.messages import ServerStatus
from pencilgames.server.daemon.instance import Instance
from pencilgames.server.net.short_requests import read_until

_METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"


async def answer(instance: Instance, stream: trio.SocketStream) -> None:
    if (head := await read_until(stream, b"\r\n\r\n")) is None:
        return
    method, target, *_ = [*head.split(), b"", b""]
    status, body, kind = HTTPStatus.NOT_FOUND, b"Try /health or /metrics.\n", "text/plain"
    path = target.partition(b"?")[0]
    # OPTIONS is what HAProxy's check sends unless it is told otherwise.
    if method not in (b"GET", b"HEAD", b"OPTIONS"):
        status, body = HTTPStatus.METHOD_NOT_ALLOWED, b"Use GET.\n"
    elif path == b"/health" and instance.server.store.failing:
        status, body = HTTPStatus.SERVICE_UNAVAILABLE, b"The store is failing.\n"
    elif path == b"/health":
        status, body = HTTPStatus.OK, b"ok\n"
    elif path == b"/metrics":
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_Collector(await instance.status()))
        status, body, kind = HTTPStatus.OK, generate_latest(registry), _METRICS_TYPE
    reply = (
        f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: {kind}\r\n"
        f"Content-Length: {len(body)}\r\nAllow: GET, HEAD, OPTIONS\r\nConnection: close\r\n\r\n"
    )
    await stream.send_all(reply.encode() + (b"" if method == b"HEAD" else body))


class _Collector:
    def __init__(self, status: ServerStatus) -> None:
        self._status = status

    def collect(self) -> Iterator[Metric]:
        status = self._status
        for name, meaning, value in (
            ("store_up", "1 while moves can be stored.", int(status.healthy)),
            ("connections", "Open connections to this server.", status.connections),
            ("connections_max", "How many connections it will take.", status.capacity),
            ("players", "Players connected to this server.", status.players),
            ("games_in_play", "Games under way with someone connected here.", status.games),
        ):
            yield GaugeMetricFamily(f"pencilgames_{name}", meaning, value)
        yield CounterMetricFamily("pencilgames_moves", "Moves in rooms open here.", status.moves)
        yield CounterMetricFamily("pencilgames_commits", "Commits to the store.", status.commits)
        logged = CounterMetricFamily("pencilgames_log_messages", "Lines logged.", labels=["level"])
        logged.add_metric(["warning"], status.warnings)
        logged.add_metric(["error"], status.errors)
        yield logged
        if status.totals:
            rooms = GaugeMetricFamily("pencilgames_rooms", "Rooms in the store.", labels=["status"])
            for state, count in status.totals.rooms.items():
                rooms.add_metric([state], count)
            yield rooms
