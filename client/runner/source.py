"""A bot that someone has written in Python: loading it, calling it, and telling what went wrong."""

import inspect
import operator
import random
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from pencilgames.client.runner.turn import Turn
from pencilgames.client.runner.view import Move, View, make_view, spell_move
from pencilgames.protocol.errors import Failure

ChooseFunction = Callable[[View[Any]], Move]


class PythonBot:
    """Plays with a function, or with a class, of which each game gets an instance of its own."""

    def __init__(self, bot: ChooseFunction | type[Any]) -> None:
        if inspect.iscoroutinefunction(getattr(bot, "choose", bot)):
            raise Failure("Write `def choose`, without `async`.")
        self._bot = bot
        self._games = dict[str, ChooseFunction]()

    def choose(
        self, turn: Turn, call: Callable[[ChooseFunction, View[Any]], Move] = operator.call
    ) -> str:
        bot = self._bot
        if isinstance(bot, type):
            if turn.game_id not in self._games:
                self._games[turn.game_id] = bot().choose
            bot = self._games[turn.game_id]
        return spell_move(call(bot, make_view(turn)))

    def forget(self, game_id: str) -> None:
        self._games.pop(game_id, None)


def seeded(turn: Turn) -> Turn:
    """Seed the global generators, so that a bot that uses them can be repeated."""
    random.seed(turn.seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(turn.seed)
    return turn


def load_file(path: str) -> PythonBot:
    """Run a bot's file as a module. It can import the files beside it."""
    file = Path(path)
    module = sys.modules[f"bot_{file.stem}"] = ModuleType(f"bot_{file.stem}")
    module.__file__ = path
    sys.path.insert(0, str(file.resolve().parent))
    random.seed(0)
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    exec(compile(file.read_bytes(), path, "exec"), vars(module))
    if callable(choose := getattr(module, "choose", None)):
        return PythonBot(choose)
    classes = {
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and hasattr(kind, "choose")
        if kind.__module__ == module.__name__
    }
    final = [kind for kind in classes if classes.isdisjoint(kind.__subclasses__())]
    if hasattr(getattr(module, "Bot", None), "choose"):
        final = [module.Bot]
    if len(final) > 1:
        raise Failure("Several classes have a `choose`. Name the one to play `Bot`.")
    if not final:
        raise Failure("Add `def choose(view):`, or a class with `def choose(self, view):`.")
    return PythonBot(final[0])


def describe(error: BaseException) -> tuple[str, str]:
    """An exception as one line that says where, and as a traceback from the bot's first frame."""
    trace = error.__traceback__
    while trace and _is_ours(trace.tb_frame.f_globals):
        trace = trace.tb_next
    if not trace and isinstance(error, Failure):
        return str(error), ""
    line = f"{type(error).__name__}: {error}".removesuffix(": ").splitlines()[0][:300]
    if not trace:
        return line, ""
    frames = traceback.extract_tb(trace)
    own = next(frame for frame in reversed(frames) if frame.filename == frames[0].filename)
    line += f" ({Path(own.filename).name}, line {own.lineno})"
    return line, "".join(traceback.format_exception(type(error), error, trace))


def _is_ours(names: dict[str, Any]) -> bool:
    return str(names.get("__package__")) in (
        __package__,
        "pencilgames.client.kit",
        "pencilgames.client.arena",
    )
