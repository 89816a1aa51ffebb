"""Every game, played to its end by typing, between two real clients at 80 by 24."""

from contextlib import contextmanager
from itertools import cycle
from random import Random

import pytest

from pencilgames.protocol.games import GAMES
from tests.terminal import Terminal


def host(*arguments, web=False, **settings):
    place = "--host", "127.0.0.1", "--port", 0, *["--no-web"] * (not web)
    return Terminal("host", *arguments, *place, "--name", "Ada", **settings)


def invitation(terminal):
    """The address and room code that a waiting host shows."""
    return terminal.wait_for_match(r"pencilgames join (\S+) (\w+)").groups()


@contextmanager
def two_players(game, *arguments):
    with host(game, *arguments) as ada, Terminal("join", *invitation(ada), "--name", "Sam") as sam:
        yield ada, sam


def take_turns(terminals, moves):
    for terminal, move in zip(cycle(terminals), moves):
        terminal.wait_for("Your turn")
        terminal.enter(move)
        terminal.wait_until_gone("Your turn")


def short_game(game):
    """The moves and the outcome of the shortest of some random games."""
    games = []
    for seed in range(20):
        rng, moves = Random(seed), []
        state = game.start(game.resolve({}, 2), 2, 0, b"")
        while not state.outcome:
            seat = state.to_move[0]
            move = game.random_move(game.view(state, seat), seat, rng)
            state = game.play(state, seat, move).state
            moves.append((seat, move, seat in state.to_move))
        games.append((moves, state.outcome))
    return min(games, key=lambda played: len(played[0]))


@pytest.mark.parametrize("name", [name for name in GAMES if name != "tiptaptoe"])
def test_a_game_is_typed_to_its_end(name):
    game = GAMES[name]
    moves, outcome = short_game(game)
    with two_players(name) as terminals:
        for seat, move, again in moves:
            terminals[seat].wait_for("Your turn")
            terminals[seat].enter(move)
            if not again:
                terminals[seat].wait_until_gone("Your turn")
        for seat, terminal in enumerate(terminals):
            terminal.wait_for(game.explain(outcome.reason))
            winner = "You win" if seat in outcome.winners else "wins"
            assert (winner if outcome.winners else "A tie") in terminal.lines[0]


def test_a_game_of_luck_is_typed_to_its_end():
    endings = GAMES["tiptaptoe"].reasons.values()
    with two_players("tiptaptoe", "--option", "rounds=4") as terminals:
        for terminal in terminals * 5:
            if terminal.wait_for(*endings, "Your turn") in endings:
                break
            terminal.enter("8")
            terminal.wait_until_gone("Your turn")
        assert len({terminal.wait_for(*endings) for terminal in terminals}) == 1


def test_chat_a_spectator_resigning_and_a_rematch():
    with host("tictactoe") as ada:
        place = invitation(ada)
        with Terminal("join", *place, "--name", "Sam") as sam:
            with Terminal("watch", *place, "--name", "Kim") as kim:
                kim.wait_for("Ada's turn")
                sam.press("tab")
                sam.enter("<b>good</b> luck")
                kim.wait_for("Sam: <b>good</b> luck")
                kim.enter("b2")
                kim.wait_for("You are only watching.")

                ada.enter("resign")
                ada.click_on("Yes, resign")
                kim.wait_for("Sam wins by resignation")
            sam.wait_for("Games Ada 0  Sam 1")
            sam.click_on("Enter play again")
            ada.wait_for("Sam would like a rematch.")
            ada.wait_for("Enter play again")
            ada.press("enter")
            ada.wait_for("Your turn")
        ada.wait_for("away")


def test_a_refused_move_stays_to_be_mended():
    with Terminal("play", "tictactoe", "--vs", "random") as terminal:
        terminal.wait_for("Your turn")
        terminal.enter("b9")
        terminal.wait_for("is not a space")
        assert "> b9" in terminal.lines[-2]
        terminal.press("backspace")
        terminal.enter("2")
        terminal.wait_for("X b2")
        assert "is not a space" not in terminal.text
