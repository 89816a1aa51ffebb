"""A dedicated server in this process, and the command line to look after it with."""

import io
import sqlite3
import sys
from contextlib import asynccontextmanager, closing, redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import trio

from pencilgames.cli import main
from pencilgames.client.net.tasks import open_tasks
from pencilgames.server.daemon.service import run_service
from tests.postgres import sql
from tests.server.harness import Address


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def output(self):
        assert (self.status, self.err) == (0, "")
        return self.out

    @property
    def complaint(self):
        assert self.status and self.err.startswith("pencilgames: ") and self.err.count("\n") == 1
        return self.err


def pencilgames(*arguments):
    out, err = io.StringIO(), io.StringIO()
    argv = ["pencilgames", *map(str, arguments)]
    with patch.object(sys, "argv", argv), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as exit:
            return Ran(exit.code or 0, out.getvalue(), err.getvalue())


class Daemon(Address):
    def __init__(self, folder):
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.file, self.data = folder / "server.toml", folder / "data"

    def configure(self, *lines):
        self.file.touch(0o600)
        self.file.write_text("\n".join(['data = "data"', *lines]))

    def rows(self, database, query):
        if database:
            return sql(database, query)
        with closing(sqlite3.connect(self.data / "pencilgames.db")) as connection:
            return connection.execute(query).fetchall()

    async def run(self, *arguments):
        return await trio.to_thread.run_sync(
            pencilgames, "admin", "--config", self.file, *arguments
        )

    async def admin(self, *arguments):
        return (await self.run(*arguments)).output

    async def refusal(self, *arguments):
        return (await self.run(*arguments)).complaint

    async def _serve(self, flags, task_status):
        flags = {"host": "127.0.0.1", "port": 0} | flags
        await run_service(self.file, flags, None, task_status.started)


@asynccontextmanager
async def open_daemon(folder, *lines, **flags):
    """`lines` go in its config file."""
    daemon = Daemon(folder)
    daemon.configure(*lines)
    async with open_tasks() as nursery:
        daemon.port = int((await nursery.start(daemon._serve, flags)).rpartition(":")[2])
        try:
            yield daemon
        finally:
            with trio.CancelScope(shield=True):
                await daemon.close_clients()


async def turned_away(client, **fields):
    """The code with which a hello is refused, whether or not it was waited for."""
    await client.send("hello", version=1, **{"name": "Eve"} | fields)
    (error,) = await client.last_words()
    return error["code"]


async def fetch(port, request):
    """The status, headers and body of the answer to an HTTP request."""
    async with await trio.open_tcp_stream("127.0.0.1", port) as stream:
        await stream.send_all(f"{request} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        answer = b"".join([data async for data in stream]).decode()
    head, _, body = answer.partition("\r\n\r\n")
    return int(head.split()[1]), head, body
