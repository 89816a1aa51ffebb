"""A finished game, and the position that its replay has reached."""

from collections.abc import Callable
from typing import Any

from pencilgames.client.boards import make_board
from pencilgames.client.boards.board import Board, Scene
from pencilgames.client.boards.text import counted
from pencilgames.client.runner import advice
from pencilgames.client.ui.wording import because, verdict
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.messages import Last, Update
from pencilgames.protocol.record import Record, replay


class Playback:
    """`at` counts the acts so far. One that is `reviewed` starts its review as it is shown."""

    def __init__(self, record: Record, *, reviewed: bool = False) -> None:
        self.reviewed = reviewed
        #: By the value of `at` just after each mistake.
        self.mistakes: dict[int, advice.Mistake] = {}
        #: How the review is getting on.
        self.progress = ""
        self.record = record
        self.game = find_game(record.game)
        self.at = 0
        self._positions = list(replay(record))
        self.end = len(record.acts)

    def go(self, to: int) -> None:
        self.at = max(0, min(to, self.end))

    async def review(self, changed: Callable[[], None]) -> None:
        def found(mistake: advice.Mistake) -> None:
            self.mistakes[mistake.act + 1] = mistake

        def report(what: str, done: float) -> None:
            self.progress = f"{what}: {done:.0%}"
            changed()

        report("Reviewing", 0)
        try:
            await advice.review(self.record, found, report)
            self.progress = f"The review found {counted(len(self.mistakes), 'mistake')}."
        except Failure as failure:
            self.progress = str(failure)
        changed()

    def board(self, ascii: bool) -> Board[Any]:
        """As a spectator sees it, but with nothing secret any more."""
        record, state = self.record, self._positions[self.at][0]
        moves: list[Last] = [last for _, last in self._positions[: self.at + 1] if last]
        shown = state.ended(record.outcome) if self.game.private_views else state
        view, last = self.game.view(shown, None), moves[-1] if moves else None
        update = Update(
            "", record.game, 1, None, None, state.to_move, view, last, state.outcome, len(moves)
        )
        board = make_board(Scene(update, record.players, record.options, moves), ascii)
        if mistake := self.mistakes.get(self.at + 1):
            board.hint = mistake.verdict.better
        return board

    def last_event(self, board: Board[Any]) -> str:
        """What has just happened."""
        if not self.at:
            return "The start."
        act, last = self.record.acts[self.at - 1], self._positions[self.at][1]
        if last:
            return f"{board.sentence(last)} {self.mistakes.get(self.at, '')}".strip()
        why = self.game.explain(act.reason or "resigned")
        who = "Play stopped" if act.seat is None else f"{self.record.players[act.seat]} is out"
        return f"{because(who, why)}."

    def result(self) -> str:
        """What the moves lead to, whatever the record says."""
        outcome = self._positions[-1][0].outcome
        return verdict(self.record.game, outcome, self.record.players) if outcome else "Unfinished"
