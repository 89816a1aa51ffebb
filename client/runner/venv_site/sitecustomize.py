"""Lends a bot's own virtual environment the few packages that running a bot takes.

Python imports this as it starts, also in the processes that the bot spawns, because `launch` puts
this folder on PYTHONPATH. Nothing else of the lender's environment becomes importable.
"""

import json
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder


class LentPackageFinder:
    def __init__(self, cache_tag: str, folders: dict[str, str]) -> None:
        self._same_python, self._folders = cache_tag == sys.implementation.cache_tag, folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._folders:
            return None
        # Both ends of the pipe must be of one release. For the rest, the bot's own come first.
        if name != "pencilgames" and (PathFinder.find_spec(name) or not self._same_python):
            return None
        return PathFinder.find_spec(name, [self._folders[name]])


if lent := os.environ.get("PENCILGAMES_LENT"):
    sys.meta_path.insert(0, LentPackageFinder(*json.loads(lent)))
