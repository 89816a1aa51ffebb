"""Each game to its end, by taps on a phone, against the terminal client."""

import re
import subprocess
import sys
from contextlib import contextmanager
from random import Random

from playwright.sync_api import expect

from pencilgames.protocol.games import GAMES
from tests.client.web.rig import DESKTOP
from tests.client.web.socket_guest import open_guest


@contextmanager
def against_terminal(visit, site, title, **settings):
    """The guest, who opens, and a function that types for the other player."""
    guest = visit(site.address, f"Ada {title}")
    place = site.server.address, guest.open_room(title, **settings)
    command = [sys.executable, "-m", "pencilgames", "join", *place, "--name", f"Sam {title}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as terminal:
        try:
            yield guest, lambda line: print(line, file=terminal.stdin, flush=True)
            verdict = guest.page.locator(".status mark").inner_text()
            assert verdict.partition(": ")[2] in terminal.communicate(timeout=30)[0]
        finally:
            terminal.kill()


def short_game(name, **options):
    """The seats and moves of the shortest of some games in which seat 0 takes what it can."""
    game, rng, played = GAMES[name], Random(1), []
    for _ in range(60):
        state, moves = game.start(game.resolve(options, 2), 2, 0, b""), []
        while not state.outcome and len(moves) < 70:
            legal = game.view(state, seat := state.to_move[0]).legal
            move = rng.choice([m for m in legal if ("x" in m) == (seat == 0)] or legal)
            state = game.play(state, seat, move).state
            moves.append((seat, move))
        played += [moves] * bool(state.outcome and state.outcome.winners == (0,))
    return min(played, key=len)


def play_out(guest, type_line, moves, tap):
    for made, (seat, move) in enumerate(moves, 1):
        if seat:
            type_line(move)
        else:
            guest.sees("Your turn", ".status")
            tap(move)
        if made <= 40:
            expect(guest.page.locator(".record ol li")).to_have_count(made)
        elif seat:
            guest.sees("Your turn", ".status")
        else:
            expect(guest.page.locator(".status")).not_to_contain_text("Your turn")
    guest.sees("You win", ".status")


def test_tick_tack_toe_with_chat_a_draw_declined_and_a_rematch(visit, site):
    with against_terminal(visit, site, "Tick") as (guest, type_line):
        expect(guest.page).to_have_title(re.compile("^Your turn"))
        assert guest.page.locator(".sheet").bounding_box()["width"] > 375
        type_line('say <img src=x onerror="alert(1)">')
        guest.sees('Sam Tick: <img src=x onerror="alert(1)">', ".chat")
        guest.sees("Chat from Sam Tick", "[role=log]")
        type_line("draw")
        guest.press("Decline the offer")
        guest.sees("No draw.", ".chat")
        play_out(guest, type_line, short_game("tictactoe"), guest.tap)
        guest.sees("Sam Tick put O on", "[role=log]")
        guest.press("Play again")
        type_line("rematch")
        type_line("b2")
        guest.sees("Sam Tick put X on b2.", ".message")
        guest.press("Resign", "Yes, resign")
        guest.sees("Games: Ada Tick 1, Sam Tick 1")


def test_boxes(visit, site):
    with against_terminal(visit, site, "Boxes") as (guest, type_line):
        play_out(guest, type_line, short_game("boxes"), guest.tap)
        expect(guest.page.locator(".sheet .shading")).to_have_count(16)


def test_morris(visit, site):
    with against_terminal(visit, site, "Nine Men") as (guest, type_line):
        moves = short_game("morris")
        play_out(guest, type_line, moves, lambda move: guest.tap(*re.split("[-x]", move)))


def test_tip_tap_toe_says_the_verse_and_keeps_the_seed_until_the_end(visit, site):
    with against_terminal(visit, site, "Tip Tap", Rounds="1") as (guest, type_line):
        guest.tap("8 outer")
        guest.sees("Tap again for 8 outer.")
        guest.tap("8 outer")
        guest.sees("three jolly", ".sheet")
        guest.sees("Ada Tip Tap", ".record ol")
        before_the_end = "".join(f for f in guest.received if "touched the centre" not in f)
        type_line("tap")
        guest.sees("The seed: ", "details")
        seed = re.search(r"The seed: ([0-9a-f]{64})", guest.page.text_content("details"))[1]
        assert seed not in before_the_end or "touched the centre" in guest.page.inner_text(
            ".record"
        )


def test_battleship_with_dragging_marks_and_a_secret_fleet(visit, site):
    def hulls(visitor, sheet):
        paths = visitor.page.locator(".sheets .sheet").nth(sheet).locator(".hull")
        expect(paths).to_have_count(4)
        return [path.get_attribute("d") for path in paths.all()]

    theirs = ["7-J:10-J", "8-H:10-H", "9-F:10-F", "9-D:10-D"]
    with against_terminal(visit, site, "Battleship") as (guest, type_line):
        type_line(" ".join(theirs))
        guest.enter("move", "1-A:1-D 3-A:3-C")
        guest.sees("battleship 1-A:1-D, cruiser 3-A:3-C", "details")
        guest.enter("move", "5-A:5-B 7-A:7-B")
        guest.sees("7-A:7-B", "details")
        guest.drag("1-B", "2-F")
        guest.sees("battleship 2-E:2-H", "details")
        guest.press("Turn")
        guest.sees("battleship 2-E:5-E", "details")
        guest.press("Ready", "Mark")
        guest.tap("4-J")
        guest.sees("Your marks: 4-J ship", "details")
        guest.press("Mark")
        watcher = visit(guest.page.url, "Kim Battleship", DESKTOP)
        watcher.sees("Ada Battleship's fleet")

        for salvo in ("7-J 8-J 9-J 8-H", "9-H 9-F 9-D 10-J"):
            guest.sees("Your turn: 4 shots")
            guest.tap(*salvo.split())
            guest.press("Fire")
            guest.sees(f"{salvo.split()[-1]}", ".record ol")
            guest.sees("Sam Battleship's turn")
            shots = 3 if "10-J" in salvo else 4
            type_line(" ".join(f"{shots + 5}-{column}" for column in "CDEF"[:shots]))
        guest.sees("Your turn: 4 shots")
        guest.tap("10-H", "10-F", "10-D", "1-A")
        guest.sees("4 of 4 aimed")
        sent, watched = "".join(guest.received), "".join(watcher.received)
        guest.press("Fire")
        guest.sees("You win", ".status")

        # The end shows both fleets, and so what must not have been sent before it.
        secrets = [*hulls(guest, 0), *theirs]
        assert all(secret in "".join(guest.received) for secret in secrets)
        assert not [secret for secret in secrets if secret in sent]
        secrets += [*hulls(guest, 1), "2-E:5-E", "Your marks"]
        assert not [secret for secret in secrets if secret in watched]


async def test_a_plug_in_game_is_shown_in_words_and_takes_typed_moves(site):
    async with open_guest(site.port, "Ada Nim") as ada:
        code = await ada.open_room("Nim")
        async with open_guest(site.port, "Sam Nim", code) as sam:
            await ada.use("line", "1")
            await sam.sees("Ada Nim played 1")
            assert "Your turn" in sam.title and not sam.control("board")
