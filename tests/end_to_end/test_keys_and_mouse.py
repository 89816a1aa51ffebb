"""Every game, played to its end by keys and by mouse, between two real clients at 80 by 24."""

import pytest

from pencilgames.protocol.games import GAMES
from pencilgames.protocol.games.fleet import SQUARES
from tests.end_to_end.move_input import Keys, Mouse, locate, names_in
from tests.end_to_end.test_typing import short_game, two_players
from tests.terminal import Terminal

both_ways = pytest.mark.parametrize("device", [Keys, Mouse])


@both_ways
@pytest.mark.parametrize("name", ["tictactoe", "boxes", "morris"])
def test_an_open_game_is_played_to_its_end(name, device):
    moves, outcome = short_game(GAMES[name])
    with two_players(name) as terminals:
        for seat, move, again in moves:
            terminal = terminals[seat]
            terminal.wait_for("Your turn")
            getattr(device(terminal), name)(move)
            if again:
                terminal.wait_for(f"{move} +")
            else:
                terminal.wait_until_gone("Your turn")
        for seat, terminal in enumerate(terminals):
            terminal.wait_for(GAMES[name].explain(outcome.reason))
            winner = "You win" if seat in outcome.winners else "wins"
            assert (winner if outcome.winners else "A tie") in terminal.lines[0]


def fleet_on(terminal):
    terminal.wait_for("Your shots")
    lines = terminal.lines
    cells = {square: locate(terminal, *names_in(square)[0], grid=0) for square in SQUARES}
    return [square for square, (x, y) in cells.items() if lines[y][x] in "BCD"]


@both_ways
def test_battleship_is_played_to_its_end(device):
    with two_players("battleship") as terminals:
        ada, sam = terminals
        devices = [device(terminal) for terminal in terminals]
        for each in devices:
            each.terminal.wait_for("place your fleet")
            each.place_fleet()
        fleets = [fleet_on(terminal) for terminal in terminals]
        assert list(map(len, fleets)) == [11, 11]
        # Ada sinks everything in three salvos, and Sam misses with whatever he has left.
        water = [[square for square in SQUARES if square not in fleet] for fleet in fleets]
        targets = [iter(fleets[1] + water[1]), iter(water[0])]
        for seat in (0, 1, 0, 1, 0):
            shots = int(terminals[seat].wait_for_match(r"Your turn · (\d) shot")[1])
            devices[seat].battleship(" ".join(next(targets[seat]) for _ in range(shots)))
            terminals[seat].wait_until_gone("Your turn")
        ada.wait_for("You win")
        sam.wait_for("the whole fleet is sunk")


@both_ways
def test_tip_tap_toe_is_played_to_its_end(device):
    endings = GAMES["tiptaptoe"].reasons.values()
    with two_players("tiptaptoe", "--option", "rounds=3") as terminals:
        for terminal in terminals * 3:
            if terminal.wait_for(*endings, "Your turn") in endings:
                break
            device(terminal).shut_eyes()
            device(terminal).put_pencil_down()
            terminal.wait_until_gone("Your turn")
        assert len({terminal.wait_for(*endings) for terminal in terminals}) == 1


def test_the_pencil_comes_down_by_itself_after_the_verse_and_both_see_where():
    with two_players("tiptaptoe") as (ada, sam):
        ada.wait_for("Your turn")
        ada.press("space")
        ada.wait_for("Tip tap")
        for terminal in (ada, sam):
            terminal.wait_for("●")


def test_private_marks_are_there_after_a_restart():
    with Terminal("play", "battleship", "--vs", "random") as terminal:
        terminal.wait_for("place your fleet")
        terminal.press("enter")
        terminal.wait_for("Your shots")
        x, y = locate(terminal, "C", 7)
        terminal.click(x, y, button=2)
        terminal.wait_for("[#]")
        terminal.press("c-c")
        terminal.wait_for_exit()
    with Terminal("play", "battleship", "--vs", "random") as terminal:
        if terminal.wait_for("Your shots", "unfinished") == "unfinished":
            terminal.press("enter")
        terminal.wait_for("Your shots")
        assert terminal.lines[y][x] == "#"
