"""A knockout's bracket, as a table with a column for each round."""

from pencilgames.client.net.view_checks import Impossible
from pencilgames.client.state.tournaments import Rounds, as_tournament
from pencilgames.client.ui.text_table import LOWER, UPPER, TextTable
from pencilgames.client.ui.tournaments.wording import LATE_ROUNDS, EntrantNames, figure
from pencilgames.protocol import messages as wire
from pencilgames.protocol import tournaments as pure

#: A bracket shows the latest round and those to come, and earlier ones to make up this many.
_LEAST_COLUMNS = 4


def bracket(info: wire.TournamentInfo, rounds: Rounds) -> TextTable:
    state, names = as_tournament(info, rounds), EntrantNames(info)
    try:
        every = pure.bracket(state)
    except LookupError:
        raise Impossible("a knockout that does not fit its bracket") from None
    shown = range(max(0, min(len(rounds) - 1, len(every) - _LEAST_COLUMNS)), len(every))
    rows = [[""] * len(shown) for _ in range(3 * len(every[shown[0]]) - 1 if shown else 0)]
    headings, spoken, winners = [], [], set()
    for at, number in enumerate(shown):
        column = _Column(state, every, number, names, with_seeds=at == 0)
        headings.append(column.heading)
        height = 3 << at
        for count, place in enumerate(every[number]):
            if place.entrants != (None, None):
                spoken.append(f"{column.heading}: {column.spoken(place)}")
            top = count * height + (height - 2) // 2
            for side, start in enumerate((UPPER, LOWER)):
                rows[top + side][at] = start + column.line(place, side)
                if column.has_won(place.entrants[side]):
                    winners.add((top + side, at))
    return TextTable(headings, rows, spoken, range(len(shown)), winners=winners)


class _Column:
    """One round. Who went on is read from the next round, which a correction does not change."""

    def __init__(
        self,
        state: pure.Tournament,
        every: list[list[pure.BracketPlace]],
        number: int,
        names: EntrantNames,
        with_seeds: bool,
    ) -> None:
        later = every[number + 1 :]
        self.heading = LATE_ROUNDS.get(len(later), f"Round {number + 1}")
        self._names, self._with_seeds, self._is_final = names, with_seeds, not later
        self._is_paired = number < len(state.rounds)
        pairings = state.rounds[number] if self._is_paired else ()
        self._scored = {each for p in pairings if p.results for each in (p.first, p.second)}
        if later:
            self._went_on = {each for place in later[0] for each in place.entrants}
        else:
            self._went_on = {every[number][0].winner}
        self._withdrew = set(state.withdrawn) - self._went_on

    def _name(self, entrant: int | None) -> str:
        if entrant is None:
            return "?"
        seed = f" ({entrant + 1})" * self._with_seeds
        return self._names[entrant] + seed + ", withdrawn" * (entrant in self._withdrew)

    def has_won(self, entrant: int | None) -> bool:
        return entrant in self._scored and entrant in self._went_on

    def line(self, place: pure.BracketPlace, side: int) -> str:
        entrant = place.entrants[side]
        if entrant is None and self._is_paired:
            return "nobody" if place.entrants == (None, None) else "bye"
        if entrant not in self._scored:
            return self._name(entrant)
        mark = ", winner" if self._is_final else " →"
        points = figure(place.points[side])
        return f"{self._name(entrant)}  {points}" + mark * self.has_won(entrant)

    def spoken(self, place: pure.BracketPlace) -> str:
        one, *other = (each for each in place.entrants if each is not None)
        if not other:
            return f"{self._name(one)} {'has a bye' if self._is_paired else 'awaits an opponent'}."
        both = f"{self._name(one)} against {self._name(other[0])}"
        if one not in self._scored:
            return f"{both}."
        verb = "wins" if self._is_final else "goes through"
        verdict = [
            f"{self._names[each]} {verb}." for each in (one, *other) if each in self._went_on
        ]
        return " ".join([f"{both}, {' to '.join(map(figure, place.points))}.", *verdict])
