import pytest

from tests.server.operating.office import open_office


@pytest.fixture
async def office(tmp_path, store):
    async with open_office(tmp_path, database=store or None) as office:
        yield office
