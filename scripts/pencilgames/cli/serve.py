"""`pencilgames serve`: the dedicated server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pencilgames.cli.app import app

if TYPE_CHECKING:
    from pencilgames.server import Config


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Listen here. [default: everywhere]")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 picks one.")] = None,
    data: Annotated[Path | None, typer.Option(help="The folder for the database.")] = None,
) -> None:
    """Run a dedicated server."""
    import trio
    from msgspec.structs import replace

    from pencilgames.server import Config

    flags = {"host": host, "port": port, "data": data}
    trio.run(_serve, replace(Config(), **{k: v for k, v in flags.items() if v is not None}))


async def _serve(config: "Config") -> None:
    import signal

    import trio

    from pencilgames.client.bots.computer import Computer
    from pencilgames.server import open_server

    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        async with Computer() as computer, open_server(config, computer) as server:
            print(f"listening on {config.host or '0.0.0.0'}:{server.port}", flush=True)
            await anext(signals)
