"""Who plays whom in each game of a run: known ahead in a round robin, or else round by round."""

from msgspec.structs import replace

from pencilgames.client.arena.game_runner import GameResult
from pencilgames.client.arena.match import Match
from pencilgames.protocol import tournaments
from pencilgames.protocol.tournaments import PairingResult, Tournament

_USUAL_GAMES, _MOST_SPRT_GAMES = 100, 100_000


class Schedule:
    """A round robin or a gauntlet. Of the `total` games, `known` can be played now."""

    tournament: Tournament | None = None

    def __init__(self, match: Match) -> None:
        self._match = match
        if match.games and not match.evens_out:
            self.total = match.games
        elif match.sprt:
            self.total = _MOST_SPRT_GAMES
        else:
            self.total = -(-(match.games or _USUAL_GAMES) // match.cycle) * match.cycle
        self.known = self.total

    def table(self, index: int) -> tuple[int, ...]:
        """Each seat's place in the match's list of bots."""
        match = self._match
        meeting, shift = divmod(index, match.seats)
        bots = match.groups[meeting % len(match.groups)]
        if match.seats > 2:  # it matters whom one follows
            bots = tuple(match.luck.seating(meeting).sample(bots, match.seats))
        return bots[shift:] + bots[:shift]

    def add(self, result: GameResult) -> None:
        """Takes the results in order."""


class TournamentSchedule(Schedule):
    """A Swiss or a knockout. A pairing plays all its games, so both sit in each seat as often."""

    tournament: Tournament

    def __init__(self, match: Match) -> None:
        self.tournament = start = match.tournament
        meetings = tournaments.planned_rounds(start) * (start.entrants // 2)
        self.total = start.games * (start.entrants - 1 if start.format == "knockout" else meetings)
        #: The board and the table of each game.
        self._games: list[tuple[int, tuple[int, ...]]] = []
        self._played = 0
        self._extend()

    def table(self, index: int) -> tuple[int, ...]:
        return self._games[index][1]

    def add(self, result: GameResult) -> None:
        *earlier, latest = self.tournament.rounds
        board, pairings = self._games[self._played][0], list(latest)
        pairing, winners = latest[board], [result.bots[seat] for seat in result.outcome.winners]
        won: PairingResult = "first" if pairing.first in winners else "second" if winners else "tie"
        pairings[board] = replace(pairing, results=(*pairing.results, won))
        self.tournament = replace(self.tournament, rounds=(*earlier, tuple(pairings)))
        self._played += 1
        if self._played == self.known:
            self._extend()

    def _extend(self) -> None:
        """Schedule the play-offs that are due, or else the next round."""
        if tournaments.round_over(self.tournament):
            self.tournament = tournaments.next_round(self.tournament) or self.tournament
        for board, pairing in enumerate(self.tournament.rounds[-1]):
            if table := tournaments.next_game(self.tournament, pairing):
                pairs = 1 if pairing.results else self.tournament.games // 2
                self._games += [(board, table), (board, table[::-1])] * pairs
                self.total += 2 * bool(pairing.results)
        self.known = len(self._games)


def make_schedule(match: Match) -> Schedule:
    return Schedule(match) if match.format == "round_robin" else TournamentSchedule(match)
