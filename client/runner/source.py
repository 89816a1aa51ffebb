"""A bot that someone has written in Python: calling it, and telling what went wrong."""

import inspect
import operator
import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from pencilgames.client.runner.turn import Turn
from pencilgames.client.runner.view import Move, View, make_view, spell_move
from pencilgames.protocol.errors import Failure, quote

ChooseFunction = Callable[[View[Any]], Move]


class PythonBot:
    """Plays with a function, or with a class, of which each game gets an instance of its own."""

    def __init__(
        self, bot: ChooseFunction | type[Any], settings: Mapping[str, Any] | None = None
    ) -> None:
        if inspect.iscoroutinefunction(getattr(bot, "choose", bot)):
            raise Failure("Write `def choose`, without `async`.")
        self._bot, self._settings = bot, settings or {}
        _check_settings(bot, self._settings)
        self._games = dict[str, ChooseFunction]()

    def choose(self, turn: Turn, call: Callable[..., Move] = operator.call) -> str:
        bot, view = self._bot, make_view(turn)
        if not isinstance(bot, type):
            return spell_move(call(bot, view, **self._settings))
        if turn.game_id not in self._games:
            self._games[turn.game_id] = bot(**deepcopy(self._settings)).choose
        return spell_move(call(self._games[turn.game_id], view))

    def forget(self, game_id: str) -> None:
        self._games.pop(game_id, None)


def _check_settings(bot: Callable[..., Any], settings: Mapping[str, Any]) -> None:
    """Raise `Failure` unless the class, or the function after its view, takes just these."""
    try:
        parameters = list(inspect.signature(bot).parameters.values())
    except ValueError:  # it is not written in Python
        return
    named = [
        each
        for each in (parameters if isinstance(bot, type) else parameters[1:])
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    ]
    names = [each.name for each in named]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    for name in settings:
        if name not in names and not takes_any:
            taker = "its class" if isinstance(bot, type) else "`choose`"
            advice = f"It has: {', '.join(names)}." if names else f"Give {taker} such a parameter."
            raise Failure(f"It has no setting {quote(name)}. {advice}")
    # A decorator may supply what the function under it needs.
    for each in () if hasattr(bot, "__wrapped__") else named:
        if each.default is each.empty and each.name not in settings:
            raise Failure(f"It needs a setting. Add ,{each.name}=VALUE after its name.")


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
