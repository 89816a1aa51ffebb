"""Opponents for Battleship."""

from collections import Counter

from pencilgames.client.bots.battleship.evidence import gather, sample_fleets
from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.battleship import BattleshipView
from pencilgames.protocol.games.fleet import INDEX, waters


class Easy(Level[BattleshipView]):
    """Fires next to its last salvo that hit a ship still afloat, and deduces nothing."""

    def choose(self, view: BattleshipView, seconds: float) -> str:
        if view.phase == "placing":
            return self.game.random_move(view, self.seat, self.rng)
        promise = self.promise(view)
        unfired = self.rng.sample(view.unfired, len(view.unfired))
        unfired.sort(key=lambda square: -promise[INDEX[square]])
        return " ".join(sorted(unfired[: view.shots], key=INDEX.__getitem__))

    def promise(self, view: BattleshipView) -> Counter[int]:
        """How good a target each square seems."""
        near: frozenset[int] = frozenset()
        for salvo in view.salvos[self.seat]:
            if any(salvo.hits[kind] for kind in view.afloat[1 - self.seat]):
                squares = tuple(INDEX[square] for square in salvo.hit_squares or salvo.squares)
                near = frozenset().union(*(waters((square,), True) for square in squares))
        return Counter(near)


class Medium(Easy):
    """Fires anywhere that a ship could still be."""

    def promise(self, view: BattleshipView) -> Counter[int]:
        return Counter(
            {
                s
                for fleet in sample_fleets(view, self.seat, 200, self.rng)
                for ship in fleet
                for s in ship
            }
        )


class Hard(Easy):
    """Fires at the squares that are likeliest to hold a ship."""

    def promise(self, view: BattleshipView) -> Counter[int]:
        fleets = sample_fleets(view, self.seat, 300, self.rng)
        return Counter(square for fleet in fleets for ship in fleet for square in ship)


LEVELS = {"easy": Easy, "medium": Medium, "hard": Hard, "best": f"{__name__}.best:Best"}
