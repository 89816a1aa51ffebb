"""What the games for two to eight share: play passes round the table, and most points win."""

from typing import TypeVar

from msgspec.structs import replace

from pencilgames.protocol.game import Game, M, Outcome, State, V


class RotationState(State, frozen=True, kw_only=True):
    scores: tuple[int, ...]
    retired: tuple[int, ...] = ()

    def playing(self) -> list[int]:
        return [seat for seat in range(len(self.scores)) if seat not in self.retired]

    def after(self, seat: int) -> int:
        """The next seat round the table that is still in the game."""
        seat = (seat + 1) % len(self.scores)
        return self.after(seat) if seat in self.retired else seat

    def on_points(self, reason: str) -> Outcome:
        playing = self.playing()
        best = max(self.scores[seat] for seat in playing)
        winners = tuple(seat for seat in playing if self.scores[seat] == best)
        return Outcome(winners if len(winners) < len(playing) else (), reason, self.scores)


R = TypeVar("R", bound=RotationState)


class RotationGame(Game[R, M, V]):
    max_seats = 8

    def scores(self, state: R) -> tuple[int, ...]:
        return state.scores

    def retired(self, state: R) -> tuple[int, ...]:
        return state.retired

    def retire(self, state: R, seat: int, reason: str) -> R:
        """The seat is skipped from now on, keeps its points and cannot win. The last left wins."""
        state = replace(state, retired=tuple(sorted((*state.retired, seat))))
        playing = state.playing()
        if len(playing) == 1:
            return state.ended(Outcome(tuple(playing), reason, state.scores))
        return self.pass_turn(state, seat) if seat in state.to_move else state

    def pass_turn(self, state: R, seat: int) -> R:
        return replace(state, to_move=(state.after(seat),))
