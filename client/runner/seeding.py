"""Seeding the global generators of `random` and numpy, so that a bot can be repeated."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from pencilgames.client.runner.turn import Turn

_NUMPY = "numpy.random"


class _NumpySeeder:
    """An import hook. numpy loads its generator at first use, which may be in mid-move."""

    seed = 0

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        found = PathFinder.find_spec(name, path) if name == _NUMPY else None
        if found and isinstance(found.loader, SourceFileLoader):
            found.loader = _SeedingLoader(name, found.loader.path)
        return found


class _SeedingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.seed(_SEEDER.seed)


_SEEDER = _NumpySeeder()


def seed_generators(seed: int) -> None:
    random.seed(seed)
    _SEEDER.seed = seed
    if numpy_random := sys.modules.get(_NUMPY):
        numpy_random.seed(seed)
    elif _SEEDER not in sys.meta_path:
        sys.meta_path.insert(0, _SEEDER)


def seeded(turn: Turn) -> Turn:
    seed_generators(turn.seed)
    return turn
