import re

import pytest

from tests.server.daemon.harness import open_daemon


@pytest.fixture
async def daemon(tmp_path, store):
    async with open_daemon(tmp_path, database=store or None) as daemon:
        yield daemon


@pytest.fixture
async def watched(tmp_path, caplog):
    """A dedicated server that answers HTTP on the port `web`."""
    async with open_daemon(tmp_path, "metrics_port = 0") as daemon:
        said = " ".join(
            r.getMessage() for when in ("setup", "call") for r in caplog.get_records(when)
        )
        daemon.web = int(re.search(r"http://127\.0\.0\.1:(\d+)/metrics", said)[1])
        yield daemon
