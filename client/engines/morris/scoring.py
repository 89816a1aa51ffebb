"""A level that scores positions, and so can both choose a move and judge one."""

from abc import abstractmethod
from time import monotonic
from typing import NamedTuple

from pencilgames.client.engines.morris.bits import MorrisPosition, earlier, house_rules, read, spell
from pencilgames.client.engines.review import LOSS, TIE, WIN, ReviewingLevel, Verdict, thrown_away
from pencilgames.protocol.games.morris import MorrisView

#: A score that usually wins, and the fall in score that makes a move a mistake.
_WINNING, _BLUNDER = 200, 130


class Finding(NamedTuple):
    """The best move and its score, in which a man is roughly 200."""

    move: int
    score: int
    proven: bool

    @property
    def result(self) -> int:
        return WIN if self.score >= _WINNING else LOSS if self.score <= -_WINNING else TIE


class ScoringLevel(ReviewingLevel[MorrisView]):
    @abstractmethod
    def analyse(self, position: MorrisPosition, earlier: list[int], deadline: float) -> Finding:
        """Search a game that is not over. `earlier` has the keys of positions that could recur."""

    @property
    def rules(self) -> int:
        return house_rules(self.options)

    def choose(self, view: MorrisView, seconds: float) -> str:
        if len(view.legal) == 1:
            return view.legal[0]
        return spell(self._find(view, self.seat, seconds).move)

    def judge(self, view: MorrisView, move: str, seconds: float) -> Verdict | None:
        before = self._find(view, self.seat, seconds / 2)
        if before.move == read(move) or before.result == LOSS:
            return None
        state = self.game.restore(view, self.options, self.seat)
        state = self.game.play(state, self.seat, move).state
        if state.outcome:
            reply = Finding(read(move), -_WINNING if state.outcome.winners else 0, proven=True)
        else:
            reply = self._find(self.game.view(state, None), 1 - self.seat, seconds / 2)
        if before.score + reply.score < _BLUNDER:
            return None
        proven = before.proven and reply.proven
        return thrown_away(spell(before.move), before.result, -reply.result, proven=proven)

    def _find(self, view: MorrisView, seat: int, seconds: float) -> Finding:
        deadline = monotonic() + 0.95 * seconds - 0.004
        return self.analyse(MorrisPosition.of(view, seat), earlier(view, seat), deadline)
