"""Games at one keyboard: handing it over, hints, and carrying on another day."""

import pytest

from tests.terminal import Terminal


@pytest.mark.parametrize("flags", [[], ["--plain"]])
def test_a_newcomer_reaches_a_first_game_in_three_key_presses(flags):
    with Terminal(*flags) as terminal:
        for shown in ("Play the computer", "Tick-Tack-Toe", "Start"):
            terminal.wait_for_match(rf"1\.? +{shown}")
            terminal.press("enter")
        terminal.wait_for("Your turn")


def test_the_hand_over_screen_hides_each_fleet_from_the_other_player():
    people = "--vs", "human", "--name", "Ada", "--name", "Sam"
    with Terminal("play", "battleship", *people) as terminal:
        for name, fleet in (("Ada", "1A:1D 3A:3C 5A:5B 7A:7B"), ("Sam", "1J:4J 1H:3H 1F:2F 9I:9J")):
            terminal.wait_for(f"Pass the keyboard to {name}.")
            assert "A  B  C" not in terminal.text
            terminal.press("space")
            terminal.wait_for("place your fleet")
            terminal.enter(fleet)
        terminal.wait_for("Sam placed a fleet.")
        terminal.press("space")
        terminal.wait_for("B B B B")

        terminal.enter("1J 2J 5E 6E\r")  # the second Enter is a slip
        terminal.wait_for("Ada fired 1-J 2-J 5-E 6-E, 2 hits: battleship x2.")
        terminal.press("escape")
        terminal.click_on("Back to the board")
        terminal.wait_for("Pass the keyboard to Sam.")
        terminal.press("space")
        terminal.wait_for("Sam's turn")
        assert "B B B B" not in terminal.text
        assert terminal.lines[4].startswith(" · · · · · D · C · X")


def test_a_game_from_the_form_takes_a_hint_and_is_offered_again_until_it_is_over():
    with Terminal() as terminal:
        terminal.click_on("Play the computer")
        terminal.click_on("Tick-Tack-Toe")
        terminal.click_on("computer, easy")
        terminal.wait_for("computer, medium")
        terminal.click_on("Start")
        terminal.wait_for("Your turn")
        terminal.press("f3")
        hinted = terminal.wait_for_match(r"Hint: (\w\d)")[1]
        terminal.press("enter")
        terminal.wait_for(f"X {hinted}")
        reply = terminal.wait_for_match(r"O \w\d")[0]
        terminal.press("c-c")
        terminal.wait_for_exit()

    with Terminal() as terminal:
        terminal.wait_for_match("Carry on +Tick-Tack-Toe against medium")
        terminal.press("enter")
        terminal.wait_for(f"X {hinted}")
        assert reply in terminal.text
        terminal.press("f4", "f4")
        terminal.wait_for("No moves yet")
        terminal.enter("resign")
        terminal.click_on("Yes, resign")
        terminal.wait_for("medium wins by resignation")
        terminal.enter("back")
        terminal.wait_for("Host a game")
        assert "Carry on" not in terminal.text
