"""Who is here."""

import pytest

from pencilgames.server.store import lobby
from tests.server.harness import seat

pytestmark = pytest.mark.both_stores


async def test_players_come_in_pages_and_a_private_rooms_code_stays_secret(site, monkeypatch):
    monkeypatch.setattr(lobby, "PAGE", 2)
    people = [await site.player(name) for name in ("zoe", "Ada", "Émile", "Sam", "kim")]
    await seat(people[:2], private=True)
    pages = [await people[2].do("players")]
    while pages[-1]["next"]:
        pages.append(await people[2].do("players", after=pages[-1]["next"]))
    found = [person for page in pages for person in page["players"]]
    assert (len(pages), len({person["name"] for person in found})) == (3, 5)
    assert found[0] == {
        "name": "Ada", "bot": False, "activity": "playing", "game": "tictactoe", "room": None
    }  # fmt: skip


async def test_a_guest_who_changes_name_is_not_listed_twice(site):
    ada, sam = await site.player("Ada"), await site.player("Sam")
    await ada.do("lobby")
    await site.player("Samuel", token=sam.token)
    await ada.push("presence", lambda push: "Sam" in push["gone"])
    names = [person["name"] for push in ada.heard for person in push.get("players", ())]
    assert names == ["Samuel"]


async def test_following_and_blocking_have_limits(site):
    await site.start(limits={"lobby_followers": 1, "blocks_per_player": 1})
    ada, sam, _ = [await site.player(name) for name in ("Ada", "Sam", "Kim")]
    await ada.do("lobby")
    assert await sam.refused("lobby") == "limit"
    await ada.do("lobby", on=False)
    await sam.do("lobby")
    await ada.do("block", name="Sam"), await ada.do("block", name="Sam")
    assert await ada.refused("block", name="Kim") == "limit"
