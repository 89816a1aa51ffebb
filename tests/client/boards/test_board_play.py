"""Each game's own board, steered by keys and clicks over the real rules."""

from pencilgames.client.boards.text import text_of
from pencilgames.client.boards.tiptaptoe import LANDING_SECONDS
from pencilgames.client.boards.tiptaptoe.verse import WORD_SECONDS
from pencilgames.protocol.games.morris import POINTS
from tests.client.boards.driver import BoardDriver

FLEET = "1-A:4-A 1-C:3-C 1-E:2-E 1-G:2-G"
PLACED = "a7 d7 g7 g4 g1 d1 a1 a4 b6 d2 f6 f4 f2 c5 b2 d5 c3 e3"


def reachable(driver):
    """Everywhere that the arrows can take the cursor."""
    seen, frontier = set(), [driver.board.cursor]
    while frontier:
        if (place := frontier.pop()) not in seen:
            seen.add(place)
            for key in ("up", "down", "left", "right"):
                driver.board.cursor = place
                driver.board.press(key)
                frontier.append(driver.board.cursor)
    return seen


def test_tictactoe_strikes_a_line_through_the_winning_three():
    driver = BoardDriver("tictactoe", ascii=True).play("a1", "a2", "b1", "b2")
    row = driver.at("a1")[1]
    assert "---" not in driver.rows[row]
    driver.mouse(*driver.at("c1"))
    assert driver.rows[row].count("X") == 3 and driver.rows[row].count("-") > 35


def test_boxes_arrows_reach_every_line_and_nothing_else():
    assert len(reachable(BoardDriver("boxes", rows=5, cols=7))) == 5 * 6 + 4 * 7


def test_boxes_a_click_draws_the_nearest_line():
    driver = BoardDriver("boxes")
    x, y = driver.find("•")
    driver.mouse(x + 4, y + 1)
    driver.play("a5-b5")
    driver.mouse(x + 7, y + 2)
    assert [last.move for last in driver.moves[::2]] == ["a1-b1", "b1-b2"]


def test_boxes_shows_tags_and_the_last_line():
    driver = BoardDriver("boxes", None, ("Sam", "Sal")).play("a1-b1", "a1-a2", "b1-b2", "a2-b2")
    x, y = driver.find("•")
    assert driver.rows[y + 2][x : x + 9] == "│   Sl  │"
    assert driver.rows[y + 4][x : x + 9] == "•━━━━━━━•" and driver.text.count("━") == 7


def test_boxes_scrolls_with_the_cursor_the_wheel_the_bars_and_the_other_player():
    driver = BoardDriver("boxes", rows=20, cols=20)
    assert "20 •" not in driver.text
    driver.press(*["down"] * 40, *["right"] * 20, "enter")
    assert driver.last == "s20-t20" and "20 •" in driver.text and " t" in driver.rows[1]
    driver.play("a1-a2")
    assert "┃" in driver.rows[driver.find(" 1 •")[1] + 1][:10]
    driver.mouse(9, 9, "wheel-down")
    assert " 1 •" not in driver.text
    driver.mouse(*driver.find("▶"))
    assert "a" not in driver.rows[1]
    driver.board.typed = "a19-a20"
    assert "20 •" in driver.text and "a" in driver.rows[1]


def test_morris_arrows_reach_every_point():
    assert reachable(BoardDriver("morris")) == set(POINTS)


def test_morris_lights_the_men_that_a_mill_may_take():
    driver = BoardDriver("morris").play(*["a7", "b6", "g1", "d6", "c3", "f6xc3", "d7", "a1"])
    assert "○ ━━━━━━━━━ ○" in driver.text
    driver.mouse(*driver.at("g7"))
    assert (driver.board.typed, driver.board.task()) == ("g7x", "take a man")
    assert driver.text.count(">○<") == 1 and " 1  >○<" in driver.text
    driver.mouse(*driver.at("b6"))
    assert "b6 is in a mill" in driver.notice
    driver.press("f2", "enter")
    assert driver.last == "g7xa1"


def test_morris_shows_where_a_man_can_go_and_puts_it_back():
    driver = BoardDriver("morris").play(*PLACED.split())
    driver.mouse(*driver.at("a7"))
    assert "blocked" in driver.notice
    driver.mouse(*driver.at("c3"))
    assert driver.text.count("◆") == 2 and "(●)" in driver.text
    driver.press("backspace")
    assert "◆" not in driver.text
    driver.press("enter", "right", "enter")
    assert driver.last == "c3-d3"


def test_morris_shows_men_in_hand_and_flying():
    driver = BoardDriver("morris").play("a7")
    assert "Ada" + " ●" * 8 + " " * 2 in driver.text and "Sam" + " ○" * 9 in driver.text
    while not any(driver.board.view.flying):
        driver.play_at_random(1)
    assert "is flying" in driver.text


def placing_phase():
    driver = BoardDriver("battleship")
    driver.board.hint = FLEET
    return driver


def battle(**options):
    return BoardDriver("battleship", **options).play(FLEET, FLEET)


def square(driver, name):
    x, y = driver.at(name)
    return driver.rows[y][x : x + 2].strip(" ]")


def test_battleship_offers_a_legal_fleet_and_shuffles_it():
    driver = BoardDriver("battleship")
    fleets = set()
    for _ in range(4):
        driver.press("f5")
        fleets.add(driver.board.plain()[0])
    driver.press("enter")
    assert len(fleets) > 1 and driver.board.view.placed[0]


def test_battleship_ships_move_and_turn_by_keys_and_touching_ones_are_refused():
    driver = placing_phase()
    driver.press("space", "enter")
    assert "too close" in driver.notice and "!" in driver.text and not driver.moves
    driver.press(*["down"] * 12, "f2", "down", "enter")
    assert driver.last == "10-A:10-D 2-C:4-C 1-E:2-E 1-G:2-G"


def test_battleship_ships_move_and_turn_by_mouse():
    driver = placing_phase()
    driver.mouse(*driver.at("2-C"))
    driver.mouse(*driver.at("7-J"), "drag")
    driver.mouse(*driver.at("1-E"))
    driver.mouse(*driver.at("9-A"))
    driver.mouse(*driver.find("Turn"))
    driver.mouse(*driver.find("Ready"))
    assert driver.last == "1-A:4-A 6-J:8-J 1-G:2-G 9-A:9-B"


def test_battleship_ships_move_by_typing():
    driver = placing_phase()
    driver.enter("10-g:10-j")
    driver.enter("ready")
    assert driver.last == "10-G:10-J 1-C:3-C 1-E:2-E 1-G:2-G"


def test_battleship_a_salvo_can_be_changed_before_it_is_fired():
    driver = battle()
    for name in ("1-A", "2-B", "3-C", "2-B", "4-D"):
        driver.mouse(*driver.at(name))
    driver.mouse(*driver.find("Fire"))
    assert driver.notice == "Pick 1 more square first." and square(driver, "3-C") == "+"
    driver.press("down", "space", "down", "space", "enter")
    assert driver.last == "3-C 4-D 5-D 6-D"


def test_battleship_enter_aims_a_hinted_salvo_and_then_fires_it():
    driver = BoardDriver("battleship").play_at_random(2)
    driver.board.hint = "2-C 2-I 4-I 9-H"
    driver.press("enter")
    assert len(driver.moves) == 2
    driver.press("enter")
    assert driver.moves[-1].move == "2-C 2-I 4-I 9-H"


def test_battleship_numbers_a_salvo_that_hit_and_logs_it():
    driver = battle().play("9-A 9-B 9-C 9-D", "9-A 9-B 9-C 9-D", "1-E 2-E 1-C 8-J")
    assert [square(driver, name) for name in ("9-A", "1-E", "8-J", "7-J")] == ["o", "2", "2", "·"]
    assert "destroyers  2  2  ·  · 1 sunk" in driver.text
    assert "Sam fired 9-A 9-B 9-C 9-D: no hits" in driver.text
    log = " ".join(" ".join(map(text_of, driver.board.panel(25, 9))).split())
    assert log.endswith("no hits 2 1-C 1-E 2-E 8-J 3 hits: cruiser, destroyer x2; sank destroyer")


def test_battleship_shows_hits_where_they_are_revealed_and_the_fleet_at_the_end():
    driver = battle(reveal_hits=True).play("1-A 9-B 9-C 9-D")
    assert [square(driver, name) for name in ("1-A", "9-B", "2-A")] == ["X", "o", "·"]
    x, y = driver.at("2-A")
    driver.state = driver.game.retire(driver.state, 0, "resigned")
    driver.board.show(driver.scene())
    assert driver.rows[y][x] == "B"


def test_battleship_marks_are_made_three_ways_and_recalled():
    driver = battle()
    driver.press("f2")
    driver.mouse(*driver.at("1-A"), "right-click")
    driver.mouse(*driver.at("1-A"), "right-click")
    driver.enter("ship 9-a j10")
    driver.enter("unmark 9-A")
    again = battle()
    again.board.recall(driver.board.private())
    assert [square(again, name) for name in ("5-E", "1-A", "10-J", "9-A")] == ["#", "~", "#", "·"]
    assert len(driver.moves) == 2


def test_tiptaptoe_hides_the_circle_for_the_verse_and_lands_on_its_last_word():
    driver = BoardDriver("tiptaptoe")
    board = driver.board
    assert not board.animating
    driver.press("space")
    driver.act(board.tick(2 * WORD_SECONDS))
    assert "Tip tap toe," in driver.text and "here" not in driver.text
    before = driver.text
    driver.press("left", "up")
    assert driver.text == before and not any(map(str.isdigit, before))
    driver.act(board.tick(11 * WORD_SECONDS))
    assert "all in a row" in driver.text and not driver.moves
    driver.act(board.tick(WORD_SECONDS))
    assert driver.last == "7 outer" and board.animating
    board.tick(LANDING_SECONDS)
    assert not board.animating and "●" in driver.text


def test_tiptaptoe_aims_by_mouse_and_a_second_click_skips_the_verse():
    driver = BoardDriver("tiptaptoe")
    x, y = driver.find(" 3 ")
    driver.mouse(x + 1, y)
    driver.mouse(0, 0)
    assert driver.last.startswith("3 ")


def test_tiptaptoe_shows_a_spectator_each_landing_in_turn():
    driver = BoardDriver("tiptaptoe", None).play("tap", "tap")
    for last in driver.moves:
        assert driver.board.sentence(last) in driver.text
        driver.board.tick(LANDING_SECONDS)


def test_on_the_beach_pebbles_move_from_the_circle_to_the_piles():
    driver = BoardDriver("tiptaptoe", None, pebbles=True, size=(80, 30))
    assert driver.text.count("•") == sum(range(9))
    while driver.state.to_move:
        driver.play(f"{driver.board.view.owners.index(None) + 1} outer")
    assert driver.state.outcome.reason == "all_crossed"
    assert (
        sum(row[65:].count("•") for row in driver.rows) == driver.text.count("•") == sum(range(9))
    )
