"""The level of Boxes that searches: exactly where it can, and by playouts where it cannot."""

import time
from contextlib import AbstractContextManager, suppress
from functools import cached_property

from pencilgames.client.engines.boxes.engine import (
    BoxesEngine,
    SearchFunctions,
    Unsolved,
    plain_space,
)
from pencilgames.client.engines.boxes.position import BoxesPosition, OfferedBoxes, layout
from pencilgames.client.engines.boxes.space import Workspace
from pencilgames.client.engines.review import LOSS, TIE, WIN, ReviewingLevel, Verdict, thrown_away
from pencilgames.protocol.games.boxes import BoxesView

#: The fall in a player's prospects, of at most 1, that a review calls a mistake without proof.
_BLUNDER = 0.4


class BoxesHard(ReviewingLevel[BoxesView]):
    """Counts chains, sacrifices and double-crosses. `depth` is in thousands of positions."""

    #: The most positions that one search visits.
    fuel = 5_000
    #: The greatest `BoxesEngine.tangle` that it tries to solve.
    tangle = 20
    #: With more safe moves left than this, it plays any of them.
    horizon = 20

    def equipment(self) -> tuple[Workspace, SearchFunctions]:
        return plain_space(), SearchFunctions()

    @cached_property
    def engine(self) -> BoxesEngine:
        board = layout(self.options["rows"], self.options["cols"])
        return BoxesEngine(board, *self.equipment(), self.rng)

    def choose(self, view: BoxesView, seconds: float) -> str:
        deadline = time.monotonic() + seconds - min(0.1, 0.005 + seconds / 10)
        position, scores = BoxesPosition.of(view), self._scores(view)
        capture = position.capture()
        if isinstance(capture, OfferedBoxes):
            position.clear()
            refuse = position.free and self._should_refuse(position, scores, capture, deadline)
            capture = capture.refusal if refuse else capture.taking
        line = self._open(position, scores, deadline) if capture is None else capture
        return position.board.names[line]

    def _scores(self, view: BoxesView) -> list[int]:
        """Those of the seats that still play, from this one round the table."""
        seats = [*range(self.seat, len(view.scores)), *range(self.seat)]
        return [view.scores[seat] for seat in seats if seat not in view.retired]

    def _limit(self, deadline: float, share: float = 1) -> AbstractContextManager[None]:
        if self.depth is not None:
            return self.engine.limit(1000 * self.depth, None)
        now = time.monotonic()
        return self.engine.limit(self.fuel, now + (deadline - now) * share)

    def _solvable(self, scores: list[int]) -> bool:
        return len(scores) == 2 and self.engine.tangle <= self.tangle

    def _open(self, position: BoxesPosition, scores: list[int], deadline: float) -> int:
        chains = self.engine.load(position)
        proven = None
        if self._solvable(scores):
            with self._limit(deadline, 0.8), suppress(Unsolved):
                for _, chain in self.engine.improve(scores[1] - scores[0] + 1):
                    proven = chain
        if proven:
            return proven.opening
        if self.engine.safe > self.horizon:
            return chains[0].opening
        with self._limit(deadline):
            return chains[self.engine.estimate(scores)[0]].opening

    def _should_refuse(
        self, rest: BoxesPosition, scores: list[int], offer: OfferedBoxes, deadline: float
    ) -> bool:
        """Whether moving first in the `rest` of the game costs more than the boxes on offer."""
        self.engine.load(rest)
        if self._solvable(scores):
            with self._limit(deadline, 0.7), suppress(Unsolved):
                return not self.engine.reaches(-offer.boxes)
        if self.engine.safe > self.horizon:
            return False
        mine, following, *others = scores
        with self._limit(deadline, 0.5):
            taking = self.engine.estimate([mine + offer.boxes, following, *others])[1][0]
        with self._limit(deadline):
            return self.engine.estimate([following + offer.boxes, *others, mine])[1][-1] > taking

    def judge(self, view: BoxesView, move: str, seconds: float) -> Verdict | None:
        deadline = time.monotonic() + seconds
        better, position = self.choose(view, seconds / 3), BoxesPosition.of(view)
        if better == move:
            return None
        if len(self._scores(view)) == 2:
            with self._limit(deadline, 0.6), suppress(Unsolved):
                played = self._result(view, move)
                kept = WIN if played == WIN else self._result(view, better)
                return thrown_away(better, kept, played, proven=True)
        if sum(position.fewest(line) > 2 for line in position.free) > self.horizon:
            return None
        fall = self._prospects(view, better, deadline, 0.5)
        fall -= self._prospects(view, move, deadline, 1)
        return Verdict(better, "gives the game away", False) if fall > _BLUNDER else None

    def _sequels(self, view: BoxesView, move: str) -> list[tuple[list[int], int]]:
        """Load the position after a move and the captures that follow it.

        Gives the scores and the mover there: for taking everything and, if the taker can, for
        refusing the last boxes. Both count from this seat.
        """
        position, scores = BoxesPosition.of(view), self._scores(view)
        closed = position.draw(position.board.numbers[move])
        taken, refusable = position.clear()
        self.engine.load(position)
        taker = 0 if closed else 1
        scores[taker] += closed + taken
        sequels = [(scores.copy(), taker)]
        if refusable and position.free:
            following = (taker + 1) % len(scores)
            scores[taker] -= refusable
            scores[following] += refusable
            sequels.append((scores, following))
        return sequels

    def _result(self, view: BoxesView, move: str) -> int:
        """What a move leads to with perfect play by two; or `Unsolved`."""
        sequels, results = self._sequels(view, move), []
        if not self._solvable(sequels[0][0]):
            raise Unsolved
        for scores, mover in sequels:
            behind, reaches = scores[1 - mover] - scores[mover], self.engine.reaches
            result = WIN if reaches(behind + 1) else TIE if reaches(behind) else LOSS
            results.append(-result if mover else result)
        return min(results) if sequels[0][1] else max(results)

    def _prospects(self, view: BoxesView, move: str, deadline: float, share: float) -> float:
        sequels, outlooks = self._sequels(view, move), []
        for scores, mover in sequels:
            with self._limit(deadline, share / len(sequels)):
                outlook = self.engine.estimate(scores[mover:] + scores[:mover])[1]
            outlooks.append(outlook[-mover:] + outlook[:-mover])
        return max(outlooks, key=lambda outlook: outlook[sequels[0][1]])[0]
