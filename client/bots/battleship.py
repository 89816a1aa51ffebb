"""Opponents for Battleship."""

from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.battleship import BattleshipView
from pencilgames.protocol.games.fleet import INDEX, waters


class Easy(Level[BattleshipView]):
    """Fires next to its last salvo that hit a ship still afloat, and deduces nothing."""

    def choose(self, view: BattleshipView, seconds: float) -> str:
        if view.phase == "placing":
            return self.game.random_move(view, self.seat, self.rng)
        near: frozenset[int] = frozenset()
        for salvo in view.salvos[self.seat]:
            if any(salvo.hits[kind] for kind in view.afloat[1 - self.seat]):
                squares = tuple(INDEX[square] for square in salvo.hit_squares or salvo.squares)
                near = frozenset().union(*(waters((square,), True) for square in squares))
        unfired = self.rng.sample(view.unfired, len(view.unfired))
        unfired.sort(key=lambda square: INDEX[square] not in near)
        return " ".join(unfired[: view.shots])


LEVELS = {"easy": Easy}
