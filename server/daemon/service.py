"""A dedicated server's process: start, signals, the admin and metrics sockets, stop."""

import logging
import math
import signal
import socket
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import trio

from pencilgames.protocol.errors import Failure
from pencilgames.server.admin import commands, endpoint, moderation
from pencilgames.server.app import Server, open_server
from pencilgames.server.daemon.instance import Instance, spell_address
from pencilgames.server.daemon.logs import Log, open_log
from pencilgames.server.daemon.memory import manage_memory
from pencilgames.server.model.events import ReloadAsked
from pencilgames.server.model.opponent import ComputerOpponent
from pencilgames.server.net import sockets
from pencilgames.server.net.short_requests import serve_clients
from pencilgames.server.settings import sources
from pencilgames.server.settings.keys import Settings

logger = logging.getLogger(__name__)

#: Only POSIX has SIGHUP, which reloads. Only Windows has SIGBREAK, which is Ctrl-Break.
_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
#: A task from the client package, which the command line runs for as long as the server does.
Companion = Callable[[Server, Settings], Awaitable[None]]


async def run_service(
    file: Path | None,
    flags: Mapping[str, object],
    computer: ComputerOpponent,
    ready: Callable[[str], object],
    alongside: Sequence[Companion] = (),
) -> None:
    """Serve until SIGTERM or SIGINT. `ready` is given the address once everything listens."""
    reading = sources.read(file, flags)
    # A SIGHUP that comes during the start waits here.
    hang_up, hangups = trio.open_memory_channel[int](math.inf)
    handled = {getattr(signal, name): name for name in _SIGNALS if hasattr(signal, name)}
    with trio.open_signal_receiver(*handled) as signals, open_log(reading.settings) as log:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_serve, reading, flags, computer, log, hangups, ready, alongside)
            async for number in signals:
                if handled[number] != "SIGHUP":
                    break
                hang_up.send_nowait(number)
            logger.info("Stopping")
            nursery.cancel_scope.cancel()


async def _serve(
    reading: sources.Reading,
    flags: Mapping[str, object],
    computer: ComputerOpponent,
    log: Log,
    hangups: trio.MemoryReceiveChannel[int],
    ready: Callable[[str], object],
    alongside: Sequence[Companion],
) -> None:
    settings = reading.settings
    with ExitStack() as stack:
        async with open_server(settings, computer) as server, trio.open_nursery() as nursery:
            metrics_listeners = _bind_metrics(settings, stack)
            instance = Instance(server, reading, flags, log)
            server.store.events.subscribe(ReloadAsked, lambda _: instance.reload_and_log())
            for listener in metrics_listeners:
                from pencilgames.server.daemon import metrics

                nursery.start_soon(serve_clients, listener, partial(metrics.answer, instance))
            answer = partial(commands.answer, instance)
            if admin := endpoint.open_admin_socket(settings.data, answer, stack):
                nursery.start_soon(serve_clients, *admin)
            if server.store.shared:
                nursery.start_soon(moderation.enforce_bans, server)
            for companion in alongside:
                nursery.start_soon(companion, server, settings)
            nursery.start_soon(manage_memory, lambda: server.store.commits)
            for warning in reading.warnings:
                logger.warning("%s", warning)
            logger.info(
                "Serving on %s %s TLS, from %s, with %s",
                *(instance.address, "with" if settings.tls_certificate else "without"),
                *(instance.store_name, reading.file or "no config file"),
            )
            ready(instance.address)
            async for _ in hangups:
                instance.reload_and_log()


def _bind_metrics(settings: Settings, stack: ExitStack) -> list[socket.socket]:
    if settings.metrics_port is None:
        return []
    host = settings.metrics_host
    try:
        listeners = sockets.bind(host, settings.metrics_port, stack)
    except Failure as failure:
        reason = str(failure).partition(". ")[0]
        raise Failure(f"{reason}. Choose another metrics_port or metrics_host.") from None
    address = spell_address(host, listeners[0].getsockname()[1])
    logger.info("Answering http://%s/metrics and /health", address)
    return listeners
