"""PettingZoo environments. This module imports without the `pettingzoo` extra."""

from importlib.util import find_spec
from typing import Any

from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games import find_game
from pencilgames.protocol.options import Options


def pettingzoo_env(
    game: str, seats: int = 2, options: Options | None = None, render_mode: str | None = None
) -> Any:
    """A game as a PettingZoo `AECEnv` with action masks. Call `reset` first."""
    if not find_spec("pettingzoo"):
        raise Failure(
            "Install pencilgames with its pettingzoo extra "
            '(in a checkout: pip install ".[pettingzoo]").'
        )
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]

    from pencilgames.client.kit.zoo.env import Env

    return OrderEnforcingWrapper(Env(find_game(game), seats, options or {}, render_mode))
