"""Games on a server are kept at a terminal and not for a guest; and when the coach is held back."""

from pencilgames.client.state.profile import Profile
from pencilgames.client.ui.local_players import LocalPlayers
from pencilgames.client.ui.playback import Playback
from pencilgames.client.ui.replaying import replay_game
from tests.client.coach.games import as_record, played
from tests.client.ui.scripted import ScriptedInterface
from tests.client.ui.test_evening import evening as evening
from tests.client.ui.test_evening import win


async def test_a_rated_game_holds_the_coach_back_and_is_kept_once_it_ends(
    evening, tmp_path, monkeypatch
):
    profile, offered = Profile(tmp_path / "kept"), []
    begin = ScriptedInterface.__init__

    def with_profile_for_ann(ui, memory, name):
        begin(ui, memory, name)
        ui.profile = profile if name == "Ann" else None

    async def show_replay(ui, playback):
        playback.go(4)
        if not playback.can_play_on:
            await playback.review(lambda: None)
        offered.append((playback.can_play_on, bool(playback.ship_map()), playback.progress))

    monkeypatch.setattr(ScriptedInterface, "__init__", with_profile_for_ann)
    monkeypatch.setattr(ScriptedInterface, "show_replay", show_replay)
    record = as_record(played("battleship", "random", 1, limit=6)[-1])
    async with evening() as come:
        ann, bob = await come("Ann", "Bob")
        for player in (ann, bob):
            await player.take("Quick match", "Tick-Tack-Toe")
        await ann.until(lambda: isinstance(ann.shown, LocalPlayers) and ann.shown.room.playing)
        await replay_game(ann, Playback(record))
        opens = ann.shown.room.my_turn
        await win(*((ann, bob) if opens else (bob, ann)))
        await ann.sees("three in a row")
        await replay_game(ann, Playback(record))

    refusal = "No review while you are in a game that allows no hints."
    assert offered == [(False, False, refusal), (True, True, "")]
    (kept,) = profile.games()
    assert (kept.players[kept.seat], kept.level) == ("Ann", None)
    assert kept.result == ("won" if opens else "lost")
    assert list(tmp_path.rglob("games.jsonl")) == [profile.games_path]
