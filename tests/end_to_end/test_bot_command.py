import pytest
from typer.testing import CliRunner

from pencilgames.cli import bot, rules  # noqa: F401 (they add their commands)
from pencilgames.cli.app import app
from pencilgames.protocol import messages as wire
from pencilgames.protocol.games import GAMES
from tests.end_to_end.club import open_club
from tests.processes import started_here


async def create(club, game, **more):
    return (await club.ada.ask(wire.Create(game, **more), wire.Joined)).room


async def test_one_bot_fills_a_seat_in_every_game(tmp_path):
    async with open_club(tmp_path) as club:
        rooms = {game: await create(club, game) for game in GAMES}
        flags = [f"--room={room.lower()}" for room in rooms.values()]
        running = await club.bot("easy", *flags, "--games", 5)
        for game, room in rooms.items():
            assert (await club.play_out(room)).reason in GAMES[game].reasons
        assert await running.end() == 0
    assert not started_here()


async def test_it_finds_a_free_seat_and_is_good_company(tmp_path):
    async with open_club(tmp_path) as club:
        room, ada = await create(club, "boxes"), club.ada
        running = await club.bot("random")
        await club.move(await club.my_turn(room))
        await club.my_turn(room)
        assert ada.rooms[room].players[1] == wire.Player("random", True, bot=True)

        await ada.ask(wire.Offer(room, "take_back"), wire.Ok)
        await club.until(lambda: ada.updates[room].ply == 0)
        await club.move(await club.my_turn(room))
        await club.my_turn(room)

        await ada.ask(wire.Offer(room, "draw"), wire.Ok)
        await ada.ask(wire.Ping(), wire.Ok)
        await club.until(lambda: not ada.rooms[room].offer)
        assert (await club.play_out(room)).reason == "all_closed"

        await ada.ask(wire.Rematch(room), wire.Ok)
        assert (await club.play_out(room, 2)).reason == "all_closed"
        await running.stop()
        assert "Traceback" not in running.output


async def test_two_bots_meet_in_the_queue_again_and_again(tmp_path):
    async with open_club(tmp_path) as club:
        both = [await club.bot("random", "--game", "tic-tac-toe", "--games", 6) for _ in "ab"]
        assert [await running.end() for running in both] == [0, 0]
        history = await club.ada.ask(wire.GetHistory("random 2"), wire.History)
        assert [(game.rated, game.outcome.reason != "resigned") for game in history.games] == [
            (True, True)
        ] * 6


async def test_a_stopped_bot_leaves_the_queue(tmp_path):
    async with open_club(tmp_path) as club:
        running = await club.bot("random", "--game", "boxes", "--option", "rows=6")
        await running.until("is seated")
        assert len((await club.ada.ask(wire.List(), wire.Rooms)).rooms) == 1
        await running.stop()
        assert (await club.ada.ask(wire.List(), wire.Rooms)).rooms == ()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["esy", "--game", "boxes"], "Did you mean easy"), (["easy", "--room", "ZZZZ"], "no room")],
)
async def test_a_mistake_gets_one_line(tmp_path, arguments, advice):
    async with open_club(tmp_path) as club:
        running = await club.bot(*arguments)
        assert await running.end() == 1
        assert advice in running.output
        assert running.output.count("\n") == 1


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_rules_shows_how_to_play_and_every_option(game):
    text = " ".join(CliRunner().invoke(app, ["rules", game.name]).output.split())
    for part in (*game.rules.split("\n\n"), game.notation, *(o.name for o in game.options)):
        assert part in text
