"""Typing moves and chat, between real clients at 80 by 24."""

from contextlib import contextmanager
from itertools import cycle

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


def test_chat_a_spectator_a_mended_move_resigning_and_a_rematch():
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

                ada.wait_for("Your turn")
                ada.enter("b9")
                ada.wait_for("is not a space")
                assert "> b9" in ada.lines[-2]
                ada.press("backspace")
                ada.enter("2")
                ada.wait_for("X b2")
                assert "is not a space" not in ada.text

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
