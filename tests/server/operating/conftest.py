import re

import pytest

from tests.server.operating.office import open_office


@pytest.fixture
async def office(tmp_path, store):
    async with open_office(tmp_path, database=store or None) as office:
        yield office


@pytest.fixture
async def watched(tmp_path, caplog):
    """An office that answers HTTP on the port `web`."""
    async with open_office(tmp_path, "metrics_port = 0") as office:
        said = " ".join(
            r.getMessage() for when in ("setup", "call") for r in caplog.get_records(when)
        )
        office.web = int(re.search(r"http://127\.0\.0\.1:(\d+)/metrics", said)[1])
        yield office
