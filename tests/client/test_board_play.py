"""Each game's own board, steered by keys and clicks over the real rules."""

from pencilgames.client.boards.style import text_of
from pencilgames.client.boards.tiptaptoe import LANDING_SECONDS
from pencilgames.client.boards.tiptaptoe.verse import WORD_SECONDS
from pencilgames.protocol.games.morris import POINTS
from tests.client.table import Table

FLEET = "1-A:4-A 1-C:3-C 1-E:2-E 1-G:2-G"
PLACED = "a7 d7 g7 g4 g1 d1 a1 a4 b6 d2 f6 f4 f2 c5 b2 d5 c3 e3"


def reachable(table):
    """Everywhere that the arrows can take the cursor."""
    seen, frontier = set(), [table.board.cursor]
    while frontier:
        if (place := frontier.pop()) not in seen:
            seen.add(place)
            for key in ("up", "down", "left", "right"):
                table.board.cursor = place
                table.board.press(key)
                frontier.append(table.board.cursor)
    return seen


def test_tictactoe_strikes_a_line_through_the_winning_three():
    table = Table("tictactoe", ascii=True).play("a1", "a2", "b1", "b2")
    row = table.at("a1")[1]
    assert "---" not in table.rows[row]
    table.mouse(*table.at("c1"))
    assert table.rows[row].count("X") == 3 and table.rows[row].count("-") > 35


def test_boxes_arrows_reach_every_line_and_nothing_else():
    assert len(reachable(Table("boxes", rows=5, cols=7))) == 5 * 6 + 4 * 7


def test_boxes_a_click_draws_the_nearest_line():
    table = Table("boxes")
    x, y = table.find("•")
    table.mouse(x + 4, y + 1)
    table.play("a5-b5")
    table.mouse(x + 7, y + 2)
    assert [last.move for last in table.moves[::2]] == ["a1-b1", "b1-b2"]


def test_boxes_shows_tags_and_the_last_line():
    table = Table("boxes", None, ("Sam", "Sal")).play("a1-b1", "a1-a2", "b1-b2", "a2-b2")
    x, y = table.find("•")
    assert table.rows[y + 2][x : x + 9] == "│   Sl  │"
    assert table.rows[y + 4][x : x + 9] == "•━━━━━━━•" and table.text.count("━") == 7


def test_boxes_scrolls_with_the_cursor_the_wheel_the_bars_and_the_other_player():
    table = Table("boxes", rows=20, cols=20)
    assert "20 •" not in table.text
    table.press(*["down"] * 40, *["right"] * 20, "enter")
    assert table.last == "s20-t20" and "20 •" in table.text and " t" in table.rows[1]
    table.play("a1-a2")
    assert "┃" in table.rows[table.find(" 1 •")[1] + 1][:10]
    table.mouse(9, 9, "wheel-down")
    assert " 1 •" not in table.text
    table.mouse(*table.find("▶"))
    assert "a" not in table.rows[1]
    table.board.typed = "a19-a20"
    assert "20 •" in table.text and "a" in table.rows[1]


def test_morris_arrows_reach_every_point():
    assert reachable(Table("morris")) == set(POINTS)


def test_morris_lights_the_men_that_a_mill_may_take():
    table = Table("morris").play(*["a7", "b6", "g1", "d6", "c3", "f6xc3", "d7", "a1"])
    assert "○ ━━━━━━━━━ ○" in table.text
    table.mouse(*table.at("g7"))
    assert (table.board.typed, table.board.task()) == ("g7x", "take a man")
    assert table.text.count(">○<") == 1 and " 1  >○<" in table.text
    table.mouse(*table.at("b6"))
    assert "b6 is in a mill" in table.notice
    table.press("f2", "enter")
    assert table.last == "g7xa1"


def test_morris_shows_where_a_man_can_go_and_puts_it_back():
    table = Table("morris").play(*PLACED.split())
    table.mouse(*table.at("a7"))
    assert "blocked" in table.notice
    table.mouse(*table.at("c3"))
    assert table.text.count("◆") == 2 and "(●)" in table.text
    table.press("backspace")
    assert "◆" not in table.text
    table.press("enter", "right", "enter")
    assert table.last == "c3-d3"


def test_morris_shows_men_in_hand_and_flying():
    table = Table("morris").play("a7")
    assert "Ada" + " ●" * 8 + " " * 2 in table.text and "Sam" + " ○" * 9 in table.text
    while not any(table.board.view.flying):
        table.play_at_random(1)
    assert "is flying" in table.text


def dockyard():
    table = Table("battleship")
    table.board.hint = FLEET
    return table


def battle(**options):
    return Table("battleship", **options).play(FLEET, FLEET)


def square(table, name):
    x, y = table.at(name)
    return table.rows[y][x : x + 2].strip(" ]")


def test_battleship_offers_a_legal_fleet_and_shuffles_it():
    table = Table("battleship")
    fleets = set()
    for _ in range(4):
        table.press("f5")
        fleets.add(table.board.plain()[0])
    table.press("enter")
    assert len(fleets) > 1 and table.board.view.placed[0]


def test_battleship_ships_move_and_turn_by_keys_and_touching_ones_are_refused():
    table = dockyard()
    table.press("space", "enter")
    assert "too close" in table.notice and "!" in table.text and not table.moves
    table.press(*["down"] * 12, "f2", "down", "enter")
    assert table.last == "10-A:10-D 2-C:4-C 1-E:2-E 1-G:2-G"


def test_battleship_ships_move_and_turn_by_mouse():
    table = dockyard()
    table.mouse(*table.at("2-C"))
    table.mouse(*table.at("7-J"), "drag")
    table.mouse(*table.at("1-E"))
    table.mouse(*table.at("9-A"))
    table.mouse(*table.find("Turn"))
    table.mouse(*table.find("Ready"))
    assert table.last == "1-A:4-A 6-J:8-J 1-G:2-G 9-A:9-B"


def test_battleship_ships_move_by_typing():
    table = dockyard()
    table.enter("10-g:10-j")
    table.enter("ready")
    assert table.last == "10-G:10-J 1-C:3-C 1-E:2-E 1-G:2-G"


def test_battleship_a_salvo_can_be_changed_before_it_is_fired():
    table = battle()
    for name in ("1-A", "2-B", "3-C", "2-B", "4-D"):
        table.mouse(*table.at(name))
    table.mouse(*table.find("Fire"))
    assert table.notice == "Pick 1 more square first." and square(table, "3-C") == "+"
    table.press("down", "space", "down", "space", "enter")
    assert table.last == "3-C 4-D 5-D 6-D"


def test_battleship_enter_aims_a_hinted_salvo_and_then_fires_it():
    table = Table("battleship").play_at_random(2)
    table.board.hint = "2-C 2-I 4-I 9-H"
    table.press("enter")
    assert len(table.moves) == 2
    table.press("enter")
    assert table.moves[-1].move == "2-C 2-I 4-I 9-H"


def test_battleship_numbers_a_salvo_that_hit_and_logs_it():
    table = battle().play("9-A 9-B 9-C 9-D", "9-A 9-B 9-C 9-D", "1-E 2-E 1-C 8-J")
    assert [square(table, name) for name in ("9-A", "1-E", "8-J", "7-J")] == ["o", "2", "2", "·"]
    assert "destroyers  2  2  ·  · 1 sunk" in table.text
    assert "Sam fired 9-A 9-B 9-C 9-D: no hits" in table.text
    log = " ".join(" ".join(map(text_of, table.board.panel(25, 9))).split())
    assert log.endswith("no hits 2 1-C 1-E 2-E 8-J 3 hits: cruiser, destroyer x2; sank destroyer")


def test_battleship_shows_hits_where_they_are_revealed_and_the_fleet_at_the_end():
    table = battle(reveal_hits=True).play("1-A 9-B 9-C 9-D")
    assert [square(table, name) for name in ("1-A", "9-B", "2-A")] == ["X", "o", "·"]
    x, y = table.at("2-A")
    table.state = table.game.retire(table.state, 0, "resigned")
    table.board.show(table.scene())
    assert table.rows[y][x] == "B"


def test_battleship_marks_are_made_three_ways_and_recalled():
    table = battle()
    table.press("f2")
    table.mouse(*table.at("1-A"), "right-click")
    table.mouse(*table.at("1-A"), "right-click")
    table.enter("ship 9-a j10")
    table.enter("unmark 9-A")
    again = battle()
    again.board.recall(table.board.private())
    assert [square(again, name) for name in ("5-E", "1-A", "10-J", "9-A")] == ["#", "~", "#", "·"]
    assert len(table.moves) == 2


def test_tiptaptoe_hides_the_circle_for_the_verse_and_lands_on_its_last_word():
    table = Table("tiptaptoe")
    board = table.board
    assert not board.animating
    table.press("space")
    table.act(board.tick(2 * WORD_SECONDS))
    assert "Tip tap toe," in table.text and "here" not in table.text
    before = table.text
    table.press("left", "up")
    assert table.text == before and not any(map(str.isdigit, before))
    table.act(board.tick(11 * WORD_SECONDS))
    assert "all in a row" in table.text and not table.moves
    table.act(board.tick(WORD_SECONDS))
    assert table.last == "7 outer" and board.animating
    board.tick(LANDING_SECONDS)
    assert not board.animating and "●" in table.text


def test_tiptaptoe_aims_by_mouse_and_a_second_click_skips_the_verse():
    table = Table("tiptaptoe")
    x, y = table.find(" 3 ")
    table.mouse(x + 1, y)
    table.mouse(0, 0)
    assert table.last.startswith("3 ")


def test_tiptaptoe_shows_a_spectator_each_landing_in_turn():
    table = Table("tiptaptoe", None).play("tap", "tap")
    for last in table.moves:
        assert table.board.sentence(last) in table.text
        table.board.tick(LANDING_SECONDS)


def test_on_the_beach_pebbles_move_from_the_circle_to_the_piles():
    table = Table("tiptaptoe", None, pebbles=True, size=(80, 30))
    assert table.text.count("•") == sum(range(9))
    while table.state.to_move:
        table.play(f"{table.board.view.owners.index(None) + 1} outer")
    assert table.state.outcome.reason == "all_crossed"
    assert sum(row[65:].count("•") for row in table.rows) == table.text.count("•") == sum(range(9))
