"""Ratings are earned."""

import pytest

from tests.server.harness import WIN_FOR_OPENER, play
from tests.server.staging import quick_match


async def beat(winner, loser, moves=2):
    """Returns the winner's change of rating, if there is one."""
    room, *players = await quick_match([winner, loser])
    await play(room, players, WIN_FOR_OPENER[:moves])
    await loser.do("leave", room=room)
    changes = (await winner.push("rated", room=room, number=1))["changes"]
    await winner.do("leave", room=room)
    return next((change for change in changes if change["name"] == winner.name), None)


async def test_a_game_is_not_rated_until_each_side_has_moved(site):
    ada, sam = await site.player("Ada"), await site.player("Sam")
    assert [await beat(ada, sam, moves) for moves in (0, 1)] == [None, None]
    assert (await ada.do("leaderboard", game="tictactoe"))["you"] is None
    assert [game["rated"] for game in (await ada.do("history"))["games"]] == [False, False]


async def test_forty_throwaway_opponents_lift_nobody_far(site):
    ada = await site.player("Ada")
    changes = [await beat(ada, await site.player(f"Pawn {n}")) for n in range(40)]
    own = (await ada.do("leaderboard", game="tictactoe"))["you"]
    assert {game["rated"] for game in (await ada.do("history"))["games"]} == {True}
    assert changes[0]["before"] == 1000 < changes[0]["after"] < own["rating"] < 1200
    assert own["provisional"] and changes[-1]["after"] == own["rating"]


@pytest.mark.both_stores
async def test_the_same_opponent_counts_for_less_and_provisional_ratings_rank_last(site):
    ada, sam, kim = [await site.player(name) for name in ("Ada", "Sam", "Kim")]
    await beat(kim, sam)
    known = "UPDATE ratings SET wins = 9, evidence = 9 WHERE losses = 1"
    await site.server.store.write(lambda db: db.run(known))
    gains = [(c := await beat(ada, sam))["after"] - c["before"] for _ in range(8)]
    assert gains[1] > 100 and gains[-1] < 5
    board = (await ada.do("leaderboard", game="tictactoe"))["players"]
    ranks = [(line["name"], line["provisional"]) for line in board]
    assert ranks == [("Sam", False), ("Ada", True), ("Kim", True)]
    assert board[0]["rating"] < board[1]["rating"]


@pytest.mark.both_stores
async def test_leaving_again_and_again_earns_a_wait(site):
    ada, sam = await site.player("Ada"), await site.player("Sam")
    for _ in range(3):
        await beat(ada, sam, moves=0)
    await site.start()
    ada, sam = await site.back(ada), await site.back(sam)
    refusal = await sam.ask("quick_match", game="boxes")
    assert refusal["code"] == "limit" and "seconds" in refusal["message"]
    await ada.do("quick_match", game="boxes")
    site.server.scheduler.set_time(site.server.scheduler.now() + 60)
    await sam.do("quick_match", game="boxes")
