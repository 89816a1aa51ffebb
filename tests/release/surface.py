"""What programs may rely on, as one fact to a line.

`python -m tests.release.surface` adds new facts to surface.txt. It never takes one out.
"""

import inspect
import json
import pkgutil
import zlib
from pathlib import Path

import typer

import pencilgames.client
import pencilgames.plugin
from pencilgames.cli import load_app
from pencilgames.client.arena.report import Report
from pencilgames.client.engines import LEVELS
from pencilgames.protocol.game import REASONS
from pencilgames.protocol.games import GAMES
from pencilgames.server.admin import messages
from pencilgames.server.settings import keys
from pencilgames.server.store.bans import Ban
from pencilgames.server.store.inspection import PlayerLine, RoomLine
from tests.protocol.reference import components, schema

FILE = Path(__file__).with_name("surface.txt")


def of_call(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    yield f"{name} needs ({', '.join(p.name for p in parameters if p.default is p.empty)})"
    for place, each in enumerate(parameters):
        where = "by name" if each.kind is each.KEYWORD_ONLY else f"at {place}"
        plain = isinstance(each.default, bool | int | float | str | tuple | None)
        yield f"{name} takes {each.name} {where}" + f", default {each.default!r}" * plain


def of_class(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("pencilgames")]
    members = {m for base in ours for m in (*vars(base), *inspect.get_annotations(base))}
    for member in sorted(m for m in members if not m.startswith("_")):
        yield f"{name}.{member}"
        if inspect.isfunction(method := getattr(kind, member, None)):
            yield from of_call(f"{name}.{member}", method)


def python():
    """Classes are handed out by the product, so their constructors are private."""
    for name in pencilgames.client.__all__:
        thing = getattr(pencilgames.client, name)
        yield name
        yield from (of_class if inspect.isclass(thing) else of_call)(name, thing)
    for game in GAMES:
        actions = "|".join(pencilgames.client.pettingzoo_env(game).action_names).encode()
        yield f"the action_names of {game} have the CRC {zlib.crc32(actions)}"
        if where := GAMES.plugins[game].bot_view:
            yield from of_class(f"the view of {game}", pkgutil.resolve_name(where))


def plugin():
    """Authors call these constructors. Of `Board`, only the part that shows text is public."""
    for name in pencilgames.plugin.__all__:
        kind = getattr(pencilgames.plugin, name)
        yield name
        if name == "Board":
            yield from (f"Board.{m}" for m in ("view", "seat", "plain") if hasattr(kind, m))
            continue
        yield from of_class(name, kind)
        if name != "Game":
            yield from of_call(name, kind)


def command_line(command=None, path="pencilgames"):
    command = command or typer.main.get_command(load_app())
    yield f"{path} needs ({', '.join(p.opts[0] for p in command.params if p.required)})"
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for each in command.params:
        if each in arguments:
            yield f"{path} takes {each.name} at {arguments.index(each)}"
        elif not each.hidden:
            value = "" if each.is_flag else " VALUE" + "..." * each.multiple
            yield from (f"{path} {flag}{value}" for flag in each.opts)
    for name, below in getattr(command, "commands", {}).items():
        yield from command_line(below, f"{path} {name}")


def of_shapes(parts):
    def bare(shape):
        return json.dumps({k: v for k, v in shape.items() if k != "description"}, sort_keys=True)

    for name, part in parts.items():
        for choice in part.get("anyOf", ()):
            yield f"{name} may be {bare(choice)}"
        if "$ref" in part:
            yield f"{name} is {part['$ref']}"
        for field, shape in part.get("properties", {}).items():
            yield f"{name}.{field} is {bare(shape)}"
        if "properties" in part:
            yield f"{name} needs ({', '.join(part['required'])})"


def as_listed(fact):
    """The JSON has no class names, so the list keeps the one under which it first had a shape."""
    return fact.replace("BotSummary", "Player").replace("ServerStatus", "Status")


def games():
    yield from (f"reason {reason}" for reason in REASONS)
    yield from (f"level {level}" for level in LEVELS)
    for name, game in GAMES.items():
        yield from (f"{name} answers to {alias}" for alias in game.aliases)
        yield from (f"{name} reason {reason}" for reason in game.reasons)
        for seats in range(2, game.max_seats + 1):
            yield from (f"{name} for {seats}: {k}={v}" for k, v in game.resolve({}, seats).items())


def facts():
    reports = components([Report, messages.ServerStatus, RoomLine, PlayerLine, Ban])[1]
    kinds = {
        "python": python(),
        "plugin": plugin(),
        "command": command_line(),
        "setting": keys.KEYS,
        "game": games(),
        "wire": of_shapes(schema()["$defs"]),
        "json": (as_listed(fact) for fact in of_shapes(reports) if " needs " not in fact),
    }
    return {f"{kind}: {fact}" for kind, found in kinds.items() for fact in found}


def promised():
    return set(FILE.read_text().splitlines())


if __name__ == "__main__":
    FILE.write_text("".join(f"{fact}\n" for fact in sorted(promised() | facts())))
