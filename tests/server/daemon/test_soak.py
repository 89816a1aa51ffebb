"""The soak's audit, which is worth something only if it notices a loss."""

from random import Random

import trio

from scripts.soak.audit import Audit
from scripts.soak.players import Crowd
from tests.server.harness import open_site


async def audited(crowd):
    await (audit := Audit()).visit(crowd)
    return {kind: bool(audit.wrong[kind]) for kind in audit.checked}


async def test_the_audit_passes_a_whole_store_and_fails_one_that_lost_a_game(tmp_path):
    async with open_site(tmp_path / "server", durability="fast") as site:
        crowd = Crowd(site.port, ["tiptaptoe"], 0, Random(1))
        async with trio.open_nursery() as nursery:
            await crowd.begin(nursery)
            await crowd.moved_since(0, 1)
            await crowd.finish()
        kinds = "tokens", "seats", "moves", "updates", "seeds", "tallies"
        assert await audited(crowd) == dict.fromkeys(kinds, False)

        await site.server.store.write(lambda db: db.run("DELETE FROM history WHERE game = 1"))
        assert await audited(crowd) == {kind: kind not in kinds[:2] for kind in kinds}

        await site.start(data=tmp_path / "empty", port=site.port)
        found = await audited(crowd)
        assert found["tokens"] and found["seats"]
