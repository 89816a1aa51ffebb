"""Opponents for Battleship."""

from collections import Counter
from collections.abc import Iterable

from pencilgames.client.bots.battleship.evidence import open_squares, sample_fleets
from pencilgames.client.bots.critic import Critic, Verdict
from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.battleship import BattleshipView
from pencilgames.protocol.games.fleet import (
    INDEX,
    SQUARES,
    Fleet,
    random_fleet,
    spell_fleet,
    waters,
)


class Easy(Level[BattleshipView]):
    """Fires next to its last salvo that hit a ship still afloat, and deduces nothing."""

    def choose(self, view: BattleshipView, seconds: float) -> str:
        if view.phase == "placing":
            return spell_fleet(self.place(view.corner_touch))
        return " ".join(SQUARES[square] for square in sorted(self.fire(view)))

    def place(self, corner_touch: bool) -> Fleet:
        return random_fleet(self.rng, corner_touch)

    def fire(self, view: BattleshipView) -> list[int]:
        promise = Counter(self.targets(view))
        unfired = [INDEX[square] for square in view.unfired]
        self.rng.shuffle(unfired)
        return sorted(unfired, key=lambda square: -promise[square])[: view.shots]

    def targets(self, view: BattleshipView) -> Iterable[int]:
        """The squares to fire at. One that comes up more often is a better target."""
        for salvo in reversed(view.salvos[self.seat]):
            if any(salvo.hits[kind] for kind in view.afloat[1 - self.seat]):
                squares = salvo.hit_squares or salvo.squares
                return waters(tuple(INDEX[square] for square in squares), corner_touch=True)
        return ()


class Medium(Easy):
    """Fires anywhere that a ship could still be."""

    def targets(self, view: BattleshipView) -> Iterable[int]:
        return open_squares(view, self.seat)


class Hard(Easy, Critic[BattleshipView]):
    """Fires at the squares that are likeliest to hold a ship."""

    def targets(self, view: BattleshipView) -> Iterable[int]:
        fleets = sample_fleets(view, self.seat, 300, self.rng)
        sampled = [square for fleet in fleets for ship in fleet for square in ship]
        return [*sampled, *open_squares(view, self.seat)]

    def judge(self, view: BattleshipView, move: str, seconds: float) -> Verdict | None:
        """Luck decides too much to say which salvo lost, so this names what is surely waste."""
        if view.phase == "placing":
            return None
        possible = open_squares(view, self.seat)
        salvo = {INDEX[square] for square in move.split()}
        if possible <= salvo:
            return None
        wasted = len(salvo - possible)
        if len(possible) <= view.shots:
            cost = "passes up a certain win"
        elif 2 * wasted >= len(salvo):
            shots = f"{wasted} of {len(salvo)} shots" if len(salvo) > 1 else "the only shot"
            cost = f"spends {shots} where no ship could be"
        else:
            return None
        return Verdict(self.choose(view, seconds), cost, proven=True)


LEVELS = {"easy": Easy, "medium": Medium, "hard": Hard, "best": f"{__name__}.best:Best"}
