"""Opponents for Tip Tap Toe."""

from pencilgames.client.bots.level import Level
from pencilgames.protocol.games.tiptaptoe import TipTapToeView


class Easy(Level[TipTapToeView]):
    """Aims at an open wedge, without minding what it is worth."""

    def choose(self, view: TipTapToeView, seconds: float) -> str:
        numbers = [n for n, owner in zip(view.wedges, view.owners, strict=True) if owner is None]
        return f"{self.rng.choice(numbers)} middle"


LEVELS = {"easy": Easy}
