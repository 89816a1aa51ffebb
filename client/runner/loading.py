"""Loading a Python bot from its file or folder, as nearly as can be as `python` would."""

import ast
import json
import os
import re
import sys
from contextlib import suppress
from functools import partial
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from pencilgames.client.engines.playouts import prepare_playouts
from pencilgames.client.runner.seeding import seed_generators
from pencilgames.client.runner.source import PythonBot
from pencilgames.client.runner.turn import LoadBot
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.files import MIB, read_limited
from pencilgames.protocol.games import GAMES
from pencilgames.protocol.games.builtin import BUILT_IN


def load_bot(wanted: LoadBot) -> PythonBot:
    """Run a bot's top-level code in this process, which is given over to it."""
    path, sys.argv = Path(wanted.path), [wanted.path]
    seed_generators(0)
    home, before = path.resolve() if path.is_dir() else path.resolve().parent, set(sys.modules)
    module = _run_folder(home) if path.is_dir() else _run_file(path)
    bot = PythonBot(_find_bot(module), json.loads(wanted.settings))
    loaded = (
        getattr(sys.modules[name], "__dict__", {}).get("__file__")
        for name in sys.modules.keys() - before
    )
    if any(_uses_playouts(Path(file), home) for file in loaded if file):
        # Compiling them at their first use would be on the bot's clock.
        for name in [wanted.game] if wanted.game else BUILT_IN:
            if game := GAMES.get(name):
                prepare_playouts(game)
    return bot


def _uses_playouts(file: Path, home: Path) -> bool:
    own = file.suffix.lower() == ".py" and "site-packages" not in file.parts and file.is_file()
    return own and file.resolve().is_relative_to(home) and b".playouts" in _source(file)


def _source(file: Path) -> bytes:
    try:
        return read_limited(file, 16 * MIB)
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None


def _run_file(file: Path) -> ModuleType:
    """The file becomes `__main__`, where pickles and spawned processes look for what it defines.

    Only its own code reads another `__name__`, so that `if __name__ == "__main__"` stays false.
    """
    name, module = f"bot_{file.stem}", ModuleType("__main__")
    module.__file__ = str(file)
    sys.modules.update(dict.fromkeys(("__main__", "__mp_main__", name), module))
    sys.path.insert(0, str(file.resolve().parent))
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    tree: Any = compile(_source(file), file, "exec", ast.PyCF_ONLY_AST)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id == "__name__" and type(node.ctx) is ast.Load:
            node.id = "__bot_name__"
    vars(module)["__bot_name__"] = name
    exec(compile(tree, file, "exec"), vars(module))
    return module


def _run_folder(folder: Path) -> ModuleType:
    """Import it as a package, under its own name if that is free, and work in it."""
    name = folder.name
    with suppress(ImportError, ValueError):
        taken = "." in name or ((found := find_spec(name)) and found.origin)
        if taken and taken != str(folder / "__init__.py"):
            name = "bot_" + re.sub(r"\W", "_", name)
    spec = spec_from_file_location(name, folder / "__init__.py")
    assert spec and spec.loader
    package = sys.modules[name] = module_from_spec(spec)
    # A spawned process finds the package by its name, and a pickle finds its classes in `__main__`.
    sys.path[:] = [str(folder), *sys.path, str(folder.parent)]
    main = sys.modules["__main__"] = sys.modules["__mp_main__"] = ModuleType("__main__")
    vars(main).update(__file__=None, __getattr__=partial(getattr, package))
    sys.dont_write_bytecode = True
    os.chdir(folder)
    exec(compile(_source(folder / "__init__.py"), str(spec.origin), "exec"), vars(package))
    return package


def _find_bot(module: ModuleType) -> Any:
    if callable(choose := getattr(module, "choose", None)):
        return choose
    if hasattr(getattr(module, "Bot", None), "choose"):
        return module.Bot
    classes = {
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and hasattr(kind, "choose")
        if kind.__module__.partition(".")[0] == module.__name__
    }
    final = [kind for kind in classes if classes.isdisjoint(kind.__subclasses__())]
    if len(final) > 1:
        raise Failure("Several classes have a `choose`. Name the one to play `Bot`.")
    if not final:
        raise Failure("Add `def choose(view):`, or a class with `def choose(self, view):`.")
    return final[0]
