import logging

import pytest

from tests.server.harness import Process, open_site


@pytest.fixture
async def site(tmp_path):
    async with open_site(tmp_path / "server") as site:
        yield site


@pytest.fixture
async def process(tmp_path):
    """Not yet started."""
    process = Process(tmp_path / "server")
    yield process
    process.kill()
    await process.close_clients()


@pytest.fixture(autouse=True)
def no_contained_bugs(caplog, request):
    """The server logs its own bugs and carries on. Here they fail the test."""
    yield
    logged = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR and r.exc_info]
    assert bool(logged) == bool(request.node.get_closest_marker("bug")), [
        logging.Formatter().format(record) for record in logged
    ]
