import json
import os
import shutil
import socket
import subprocess
import time

import pytest
import trio

from pencilgames.server.admin import endpoint, moderation
from pencilgames.server.store import bans
from tests.postgres import find_programs, sql
from tests.server.daemon.harness import Daemon, open_daemon, turned_away
from tests.server.harness import WIN_FOR_OPENER, open_site, play, seat

ELSEWHERE = "127.0.0.7"


async def last_error(client):
    error = (await client.last_words())[-1]
    return error["code"], error["message"]


@pytest.mark.both_stores
async def test_status_rooms_and_players(daemon):
    assert await daemon.admin("rooms") == "There are no rooms.\n"
    room, ada, sam = await daemon.table(names=("Ada", "山田"))
    await play(room, [ada, sam], ["a1"])
    bot = await daemon.player("Bot", ELSEWHERE, bot=True)
    hidden = (await bot.do("create", game="boxes", private=True))["room"]

    (status,) = json.loads(await daemon.admin("status", "--json"))
    assert (status["players"], status["games"], status["moves"]) == (3, 1, 1)
    assert status["totals"]["rooms"] == {"waiting": 1, "playing": 1, "over": 0}
    assert f"127.0.0.1:{daemon.port}, TLS off, password off" in await daemon.admin("status")
    assert sorted(
        line.split() for line in (await daemon.admin("rooms")).splitlines()[1:]
    ) == sorted(
        [
            [room, "tictactoe", "playing", "public", "Ada,", "山田"],
            [hidden, "boxes", "waiting", "private", "Bot,", "(empty)"],
        ]
    )
    players = json.loads(await daemon.admin("players", "--json"))
    assert [(p["name"], p["bot"], p["address"], p["rooms"]) for p in players] == [
        ("Ada", False, "127.0.0.1", [room]),
        ("Bot", True, ELSEWHERE, [hidden]),
        ("山田", False, "127.0.0.1", [room]),
    ]
    await sam.close()
    await ada.until(lambda: ada.connected(room) == [True, False])
    await ada.do("chat", room=room, text="gone?")
    await play(await seat([ada, bot]), [ada, bot], ["a1"])  # commits after the signing out
    assert "山田" not in await daemon.admin("players")
    assert " left " in await daemon.admin("players", "山田")


async def test_closing_a_room_tells_its_players_and_counts_for_nobody(daemon):
    room, ada, sam = await daemon.table()
    assert (
        await daemon.admin("close", room.lower(), "--reason", "stuck") == f"Closed room {room}.\n"
    )
    for player in (ada, sam):
        assert (await player.push("closed", room=room))["message"].endswith("Reason: stuck")
    assert await ada.refused("join", room=room) == "no_such_room"
    assert (await ada.do("history"))["games"] == []


async def test_a_kicked_player_may_come_back_to_their_seat(daemon):
    room, ada, sam = await daemon.table()
    assert await daemon.admin("kick", "ADA", "--reason", "rude") == "Kicked Ada.\n"
    assert await last_error(ada) == (
        "kicked",
        "Whoever runs the server has disconnected you. Reason: rude",
    )
    await play(room, [await daemon.back(ada), sam], ["a1"])


async def test_a_ban_outlasts_a_restart_and_a_new_name_but_not_its_time(clock, tmp_path):
    async with open_daemon(tmp_path) as daemon:
        ada = await daemon.player("Ada")
        assert "Banned Ada until" in await daemon.admin("ban", "ada", "--for", "2h")
        assert (await last_error(ada))[0] == "banned"
    async with open_daemon(tmp_path) as daemon:
        (ban,) = json.loads(await daemon.admin("bans", "--json"))
        assert ban["until"] - time.time() == pytest.approx(7200, abs=120)
        assert await turned_away(await daemon.connect(), token=ada.token) == "banned"
        clock.jump(7200)
        assert await daemon.admin("bans") == "Nobody is banned.\n"
        await daemon.back(ada)


@pytest.mark.both_stores
async def test_banning_an_address_and_lifting_it(daemon):
    ada, sam = await daemon.player("Ada", ELSEWHERE), await daemon.player("Sam")
    await daemon.admin("ban", ELSEWHERE, "--reason", "spam")
    assert (await last_error(ada))[1].endswith("UTC. Reason: spam")
    assert await turned_away(await daemon.connect(ELSEWHERE)) == "banned"
    assert (await daemon.admin("bans")).splitlines()[1].split()[:2] == [ELSEWHERE, "address"]
    await daemon.admin("unban", ELSEWHERE)
    await daemon.player("Eve", ELSEWHERE)
    await sam.do("ping")


async def test_a_name_that_looks_like_an_address(daemon):
    sly, bystander = await daemon.player(ELSEWHERE), await daemon.player("Sam", ELSEWHERE)
    await daemon.admin("ban", ELSEWHERE, "--player")
    assert (await last_error(sly))[0] == "banned"
    await bystander.do("ping")
    assert "is not banned" in await daemon.refusal("unban", ELSEWHERE)
    await daemon.admin("unban", ELSEWHERE, "--player")
    assert await daemon.admin("kick", ELSEWHERE) == f"Kicked 1 player at {ELSEWHERE}.\n"
    assert (await last_error(bystander))[0] == "kicked"


async def test_an_announcement_is_plain_text(daemon):
    ada = await daemon.player("Ada")
    said = await daemon.admin("announce", "--", "Back\x1b[2J\u202e at", "--port", "5\n")
    assert said == "Told 1 player: Back[2J at --port 5\n"
    assert (await ada.push("notice"))["text"] == "Back[2J at --port 5"


async def test_each_mistake_gets_one_line(daemon):
    for arguments, remedy in [
        (("close", "NONE"), "admin rooms"),
        (("kick", "Nobody"), "admin players"),
        (("kick", ELSEWHERE), "No player is connected from"),
        (("ban", "127.0.0.0/8"), "is a range"),
        (("ban", "Ada", "--for", "7"), "such as 30m"),
        (("unban", "Ada"), "admin bans"),
        (("announce", " "), "Write something"),
        (("announce", "x" * 501), "500 characters"),
        (("announce", "x" * 20_000), "500 characters"),
        (("ban", ELSEWHERE, "--reason", "x" * 200_000), "500 characters"),
        (("announce", "\udcff"), "UTF-8"),
        (("status", "--port", "1"), f"--port {daemon.port}"),
        (("status", "--port"), "requires an argument"),
        (("status", "--data", daemon.data / "none"), "No server is running"),
        (("backup", daemon.file), "exists already"),
        (("backup", daemon.data / "none/copy.db"), "Make it first"),
        (("copy",), "postgresql://"),
        (("copy", "sqlite:///games"), "postgresql://"),
    ]:
        assert remedy in await daemon.refusal(*arguments), arguments[0]
    assert await daemon.admin("bans") == "Nobody is banned.\n"


async def test_a_reload_applies_what_it_can_and_ends_no_connection(daemon):
    room, ada, _ = await daemon.table()
    daemon.configure('password = "new"', 'durability = "fast"', "[limits]", "chat_length = 3")
    said = await daemon.admin("reload")
    assert (
        "Changed: password, limits.chat_length. Restart the server to change: durability." in said
    )
    assert await ada.refused("chat", room=room, text="four") == "limit"
    assert await turned_away(await daemon.connect()) == "bad_password"
    await daemon.player("Kim", password="new")
    assert "restart for  durability" in await daemon.admin("status")


async def test_a_broken_or_lost_file_reloads_nothing(tmp_path):
    async with open_daemon(tmp_path, 'password = "old"') as daemon:
        daemon.configure('password = "new"', "prot = 1")
        assert "Did you mean port?" in await daemon.refusal("reload")
        assert "Nothing was reloaded" in await daemon.refusal("reload", "--data", daemon.data)
        daemon.file.unlink()
        assert "Nothing was reloaded" in await daemon.refusal("reload", "--data", daemon.data)
        assert await turned_away(await daemon.connect(), password="new") == "bad_password"
        await daemon.player("Ada", password="old")


async def test_the_socket_is_its_owners_alone_whatever_the_umask_and_goes_with_the_server(tmp_path):
    folder = tmp_path / ("too long for the address of a socket " * 3) / "data/admin"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    with (
        socket.socket(socket.AF_UNIX) as left_by_a_crash,
        endpoint._short(folder / "x.sock") as path,
    ):
        left_by_a_crash.bind(path)
    umask = os.umask(0)
    try:
        async with open_daemon(folder.parents[1]) as daemon:
            (path,) = folder.iterdir()
            assert [each.stat().st_mode & 0o777 for each in (folder, path)] == [0o700, 0o600]
            assert "working" in await daemon.admin("status")
    finally:
        os.umask(umask)
    assert not list(folder.iterdir())
    assert "No server is running" in await daemon.refusal("status")


async def on_the_socket(daemon, line):
    with endpoint.connect(endpoint.sockets_in(daemon.data)[0], 5) as sock:
        sock.sendall(line + b"\n")
        async with trio.SocketStream(trio.socket.from_stdlib_socket(sock.dup())) as stream:
            return json.loads(b"".join([data async for data in stream]).splitlines()[1])


async def test_requests_are_spelt_as_in_1_0_0_and_nonsense_harms_nobody(daemon):
    room, ada, _ = await daemon.table()
    for request in [
        {"type": "Close", "room": room, "reason": ""},
        {"type": "Kick", "who": "Sam", "player": False, "reason": ""},
        {"type": "Ban", "who": "Sam", "player": False, "seconds": 60.0, "reason": ""},
        {"type": "Unban", "who": "Sam", "player": False},
        {"type": "Announce", "text": "Hello"},
        {"type": "ListPlayers", "name": None},
        *({"type": name} for name in ("GetStatus", "ListRooms", "ListBans", "Reload")),
    ]:
        assert (await on_the_socket(daemon, json.dumps(request).encode()))["failure"] is None
    for nonsense in (b"\xff", b'{"type": "Novelty"}', b'{"type": []}', b'{"a":' + b"[" * 10_000):
        assert "lacks that command" in (await on_the_socket(daemon, nonsense))["failure"]
    await ada.do("ping")


async def test_a_backup_made_during_play_is_a_server_of_its_own(daemon, tmp_path):
    room, ada, sam = await daemon.table()
    await play(room, [ada, sam], WIN_FOR_OPENER[:3])
    busy, *others = await daemon.table("boxes", ("Kim", "Lee"))
    (copy := tmp_path / "copy").mkdir()

    async def make_rooms():
        while True:
            await others[0].do("leave", room=(await others[0].do("create", game="morris"))["room"])

    async with trio.open_nursery() as nursery:
        nursery.start_soon(make_rooms)
        await daemon.admin("backup", copy)
        nursery.cancel_scope.cancel()
    await play(room, [ada, sam], WIN_FOR_OPENER[3:4])
    (backup,) = copy.iterdir()
    assert backup.stat().st_mode & 0o777 == 0o600
    backup.rename(copy / "pencilgames.db")
    async with open_site(copy) as site:
        players = [await site.back(ada), await site.back(sam)]
        assert players[0].updates[room]["ply"] == 3
        await play(room, players, WIN_FOR_OPENER[3:])
        assert busy in (await site.back(others[1])).updates


async def test_from_sqlite_to_postgresql_and_through_its_backup(
    tmp_path, tables, database, monkeypatch
):
    first, second = tables, database
    async with open_daemon(tmp_path) as daemon:
        room, ada, sam = await daemon.table()
        await daemon.admin("ban", ELSEWHERE)
        assert "Another server is using" in await daemon.refusal("copy", first)
    assert "Backed up" in await daemon.admin("backup", tmp_path / "stopped.db")
    assert "players 2, rooms 1" in await daemon.admin("copy", first)
    async with open_daemon(tmp_path, database=first.replace("tests@", "tests:hunter2@")) as daemon:
        await play(room, [await daemon.back(ada), await daemon.back(sam)], WIN_FOR_OPENER[:2])
        monkeypatch.setenv("PATH", str(tmp_path))
        assert "needs pg_dump" in await daemon.refusal("backup", tmp_path / "dump")
        monkeypatch.setenv("PATH", str(find_programs()))
        said = await daemon.admin("backup", tmp_path / "dump") + await daemon.admin("status")
        assert "tests:***@" in said and "hunter2" not in said
    restore = [shutil.which("pg_restore"), "--no-owner", "--dbname", second, tmp_path / "dump"]
    subprocess.run(restore, check=True)
    async with open_site(tmp_path / "restored", database=second) as site:
        await play(room, [await site.back(ada), await site.back(sam)], WIN_FOR_OPENER[2:])
        assert await turned_away(await site.connect(ELSEWHERE)) == "banned"


async def test_orders_given_at_one_server_reach_the_players_of_another(tmp_path, tables):
    async with (
        open_daemon(tmp_path / "near", database=tables) as near,
        open_daemon(tmp_path / "far", database=tables) as far,
    ):
        room, ada, sam = await far.table()
        kim = await far.player("Kim", ELSEWHERE)
        assert "0 connected here, 3 on all servers" in await near.admin("status")
        assert room in await near.admin("rooms") and ELSEWHERE in await near.admin("players")

        far.configure("[limits]", "chat_length = 3")
        assert "other servers were told" in await near.admin("reload")
        assert await near.admin("announce", "Hello") == "Told 3 players: Hello\n"
        await ada.push("notice", text="Hello")
        assert await ada.refused("chat", room=room, text="four") == "limit"

        await near.admin("close", room)
        await sam.push("closed", room=room)
        for client, order, who, code in [
            (ada, "kick", "Ada", "kicked"),
            (sam, "ban", "Sam", "banned"),
            (kim, "ban", ELSEWHERE, "banned"),
        ]:
            await near.admin(order, who)
            assert (await last_error(client))[0] == code
        assert await turned_away(await far.connect(), token=sam.token) == "banned"
        await far.admin("unban", "Sam")
        await near.back(sam)


async def test_a_ban_that_a_server_did_not_hear_of_is_found(tmp_path, tables, monkeypatch):
    monkeypatch.setattr(moderation, "_CHECK_SECONDS", 0.05)
    async with open_daemon(tmp_path, database=tables) as daemon:
        ada = await daemon.player("Ada", ELSEWHERE)
        row = bans.of_address(ELSEWHERE), ELSEWHERE, time.time() + 600, ""
        sql(tables, "INSERT INTO bans VALUES (%s, %s, %s, %s)", *row)
        assert (await last_error(ada))[0] == "banned"


async def test_servers_in_one_folder_are_told_apart_by_their_ports(tmp_path, tables):
    async with (
        open_daemon(tmp_path) as lone,
        open_daemon(tmp_path, database=tables) as shared,
    ):
        await lone.player("Ada")
        either = Daemon(tmp_path)
        assert len(json.loads(await either.admin("status", "--json"))) == 2
        assert "different databases" in await either.refusal("players")
        assert "Ada" in await either.admin("players", "--port", lone.port)
        assert "Ada" not in await either.admin("players", f"--port={shared.port}")
