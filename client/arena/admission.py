"""Before a run: putting its bots in isolation, and leaving out those that cannot be loaded."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pencilgames.client.arena.match import Match, NotLoaded
from pencilgames.client.runner.process import BotProcess, Forfeit
from pencilgames.client.runner.sandbox import Sandbox, own_paths
from pencilgames.client.runner.spec import read_spec
from pencilgames.client.state.memory import Memory
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.text import printable


def isolated(match: Match, folder: Path | None, memory_mb: int) -> Match:
    """The match with its bots hidden from each other and from the run; or raise `Failure`."""
    hidden = [Path.home(), Memory().folder, *([folder] if folder else [])]
    for name in match.names:
        with suppress(Failure):
            # An installed program, such as an interpreter, is nobody's own.
            hidden += [path for path in own_paths(read_spec(name)) if path.parent.name != "bin"]
    sandbox = Sandbox(tuple(hidden), memory_mb)
    sandbox.check()
    return replace(match, sandbox=sandbox)


def without_unloadable(match: Match, jobs: int) -> Match:
    """The match with each bot that fails to load moved to `not_loaded`."""
    processes: list[BotProcess] = []

    def trouble(name: str) -> NotLoaded | None:
        try:
            if (spec := read_spec(name)).kind != "level":
                processes.append(process := match.process(spec))
                process.start()
                process.close()
        except Failure as failure:
            traceback = failure.detail if isinstance(failure, Forfeit) else ""
            return NotLoaded(name, printable(str(failure)), traceback)
        return None

    match.rules.resolve(match.options, match.seats)
    with ThreadPoolExecutor(jobs) as threads:
        try:
            troubles = list(threads.map(trouble, match.names))
        finally:  # so that Ctrl-C waits for no bot
            threads.shutdown(wait=False, cancel_futures=True)
            for process in processes:
                process.close()
    bots = [bot for bot, failed in zip(match.bots, troubles, strict=True) if not failed]
    failures = tuple(filter(None, troubles))
    if failures and (len(bots) < match.seats or (match.gauntlet and troubles[0])):
        raise Failure(f"The run cannot do without {failures[0].name}. {failures[0].reason}")
    return replace(match, bots=bots, not_loaded=failures, keep_going=True)
