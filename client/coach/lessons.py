"""A guided first game for each of the five, which teaches one idea by having the player use it."""

import dataclasses
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec.structs import replace

from pencilgames.client.coach.position import GamePosition
from pencilgames.protocol.games import find_game
from pencilgames.protocol.options import Options
from pencilgames.protocol.record import Act


class LessonStep(NamedTuple):
    """One move by the player. Moves are in their usual spelling, with * for any text.

    The other side then plays the first of its `replies` that is legal, for as long as it is to
    move. Where none is, the computer chooses.
    """

    text: str
    accepted: Sequence[str] = ("*",)
    replies: Sequence[str] = ()
    #: The answer to any other move.
    correction: str = ""
    #: Morris only: then go to this position, given by each side's men.
    skip_to: tuple[str, str] | None = None


class Lesson(NamedTuple):
    """The player has seat 0, and moves after the `opening`. The last step lasts to the end."""

    game: str
    idea: str
    steps: Sequence[LessonStep]
    moral: str
    options: Options = {}
    opening: Sequence[str] = ()
    seed: bytes = b""

    def start(self) -> GamePosition:
        game = find_game(self.game)
        position = GamePosition.start(game, game.resolve(self.options, 2), 0, self.seed)
        for move in self.opening:
            position = position.after(Act(position.state.to_move[0], move))
        return position


def first_match(patterns: Sequence[str], position: GamePosition) -> str | None:
    """The first legal move that fits one of the patterns, in their order."""
    game, state = position.game, position.state
    legal = game.legal_moves(game.view(state, state.to_move[0])) or patterns
    return next((move for each in patterns for move in legal if fnmatchcase(move, each)), None)


def skip_ahead(position: GamePosition, men: tuple[str, str]) -> GamePosition:
    """A Morris position with every man placed, and seat 0 to move."""
    game, options = position.game, position.options
    board = {point: seat for seat, points in enumerate(men) for point in points.split()}
    view = replace(game.view(position.state, 0), board=board, in_hand=(0, 0))
    return dataclasses.replace(position, state=game.restore(view, options, 0))


_TICTACTOE = Lesson(
    "tictactoe",
    "two threats at once",
    [
        LessonStep(
            "You are X, and three in a row wins. Start in the top left corner: play a1.",
            ["a1"],
            ["b1"],
        ),
        LessonStep(
            "O took an edge, and you can punish that. Play b2, the middle, to threaten c3.",
            ["b2"],
            ["c3"],
        ),
        LessonStep(
            "O blocked: one threat can always be blocked. Now find a space that gives you two "
            "lines of two at once.",
            ["a3", "a2"],
            ["a2", "a3"],
            "That does not make two threats. Look down column a.",
        ),
        LessonStep(
            "That is a fork. O could block only one of your lines, so finish the other.",
            ["c1", "c2"],
            correction="You have two in a line, and its third space is free. Play there.",
        ),
    ],
    "One threat gets blocked, but a fork wins. Look for a space on two of your lines, and keep "
    "the other side off theirs.",
)

_BOXES = Lesson(
    "boxes",
    "give two boxes away to win the rest",
    [
        LessonStep(
            "Whoever draws a box's fourth side scores it, so never draw a third side if you can "
            "help it. This game is well on. Draw c1-d1, which is safe.",
            ["c1-d1"],
            ["a1-a2"],
        ),
        LessonStep(
            "No safe line was left, so they had to open a chain of three. Take its first box: "
            "b1-b2. A box earns another move.",
            ["b1-b2"],
        ),
        LessonStep(
            "Stop! If you take the other two you must move again, and open the chain of six "
            "below. Leave them: draw d1-d2.",
            ["d1-d2"],
            ["c1-c2", "a2-a3"],
            "Taking all three would lose, 3 to 6. Draw d1-d2, at the far end of the chain.",
        ),
        LessonStep(
            "They took the two boxes, and then had to open the long chain themselves. Take all "
            "six, starting with b2-b3.",
            ["b2-b3", "c2-c3", "c3-d3", "c3-c4", "b3-b4", "a3-a4"],
        ),
    ],
    "Giving up two boxes won you six. While a long chain is still to come, leave the last two "
    "boxes of the one before, and you keep control.",
    {"rows": 4, "cols": 4, "practice": True},
    (
        *("a1-b1", "b1-c1", "a2-b2", "b2-c2", "c2-d2", "a3-b3"),
        *("b3-c3", "a4-b4", "b4-c4", "c4-d4", "d2-d3", "d3-d4"),
    ),
)

_BATTLESHIP = Lesson(
    "battleship",
    "a miss tells you where the hit was",
    [
        LessonStep(
            "One enemy ship is left: a destroyer, two squares long. You get a shot for each of "
            "your four ships. Fire at the corners: 1-A 1-J 10-A 10-J.",
            ["1-A 1-J 10-A 10-J"],
            ["5-E"],
        ),
        LessonStep(
            "A hit, but you are never told which shot it was. The ship's other half is next to "
            "one of the corners. Try the top two: 1-B 2-A 1-I 2-J.",
            ["1-B 1-I 2-A 2-J"],
            ["7-A"],
        ),
        LessonStep(
            "No hits, and that is news: it was not a top corner. Only four squares can now hold "
            "the other half. Work them out, and fire.",
            ["9-A 9-J 10-B 10-I"],
            correction="The hit was 10-A or 10-J. Fire at the two squares next to each.",
        ),
    ],
    "You found a ship by missing it. Every salvo rules squares out. In a game, a hint draws the "
    "map of those that are left.",
    opening=(
        *("1-A:4-A 1-C:3-C 1-E:2-E 1-G:2-G", "3-C:3-F 5-H:7-H 6-C:7-C 10-I:10-J"),
        *("3-C 3-D 3-E 3-F", "9-B 9-E 9-H", "5-H 6-H 7-H 8-H", "6-D 6-G"),
        *("5-C 6-C 7-C 8-C", "3-I"),
    ),
)

_MORRIS = Lesson(
    "morris",
    "a mill can be closed again and again",
    [
        LessonStep(
            "You each place nine men, and three in a line is a mill. Place one on a7, top left.",
            ["a7"],
            ["d2"],
        ),
        LessonStep("Place another beside it, on d7.", ["d7"], ["f4"]),
        LessonStep(
            "They did not block. Close the mill on g7, and take one of their men: g7xd2.",
            ["g7x*"],
            skip_to=("a7 d7 g7 b6 f6 a4 d1", "c3 e4 b2 g1 f4"),
        ),
        LessonStep(
            "That was a mill. Now skip to a later game. All men are placed, and move along the "
            "lines. A mill need not stay closed: move d7 down to d6, and take a man: d7-d6xb2.",
            ["d7-d6x*"],
            ["c3-c4", "e4-e5"],
        ),
        LessonStep(
            "Opening one mill closed another. Can you take a man again, with the same man?",
            ["d6-d7x*"],
            ["*-d6"],
            "Move d6 back up to d7, and take any of their men.",
        ),
        LessonStep(
            "With three men left they may fly, and one has blocked you. But two men lose. Find "
            "your other mill.",
            ["d1-a1x*"],
            correction="Look at the a line: a7 and a4 are yours, and d1 is next to a1.",
        ),
    ],
    "A man that steps between two mills takes a man on every move. That is a running mill. Aim "
    "for mills with room to open.",
)

_TIPTAPTOE = Lesson(
    "tiptaptoe",
    "aim at good neighbours, not at the highest number",
    [
        LessonStep(
            "A wedge scores its number. You choose the aim, but your eyes are shut and the "
            "pencil wobbles. There are three rounds. Go for the highest: aim at 8.",
            ["8 middle"],
            ["4 middle"],
        ),
        LessonStep(
            "You hit 1. Such an aim finds its own wedge only one time in five, and 8 lies next "
            "to 1. But 7 lies between 6 and 8. Aim at 7.",
            ["7 middle"],
            ["3 middle"],
        ),
        LessonStep(
            "You missed again, and got the 8. Now find the open wedge with the best open "
            "neighbours, and aim there.",
            ["6 middle", "6 inner"],
            ["7 middle"],
            "5, 6 and 7 are open, side by side. Aim at the one between the others: 6.",
        ),
    ],
    "You mostly miss, so aim where a miss pays too. The luck in this game was fixed, but on a "
    "full circle 7 does score more than 8 on average.",
    {"rounds": 3},
    seed=b"lesson 779",
)

LESSONS = {each.game: each for each in (_TICTACTOE, _BOXES, _BATTLESHIP, _MORRIS, _TIPTAPTOE)}
