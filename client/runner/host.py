"""The process that a Python bot thinks in: an `Order` comes in, and an `Answer` goes out."""

import faulthandler
import gc
import os
import signal
import sys
import threading
from concurrent.futures import Future
from typing import BinaryIO

import msgspec

from pencilgames.client.engines import find_level
from pencilgames.client.runner.levels import Levels
from pencilgames.client.runner.source import Written, describe, load_file, seeded
from pencilgames.client.runner.turn import Answer, Order, Prepare, read_order
from pencilgames.protocol.games import find_game
from pencilgames.protocol.options import Options


class Preparation:
    """A level getting ready on a thread, so that other games need not wait for it."""

    def __init__(self, game: str, level: str, options: Options) -> None:
        self._progress = "", 0.0
        self._done: Future[None] = Future()
        threading.Thread(target=self._run, args=(game, level, options), daemon=True).start()

    def _run(self, game: str, level: str, options: Options) -> None:
        try:
            find_level(find_game(game), level).prepare(options, self._note)
            self._done.set_result(None)
        except Exception as error:
            self._done.set_exception(error)

    def _note(self, what: str, done: float) -> None:
        self._progress = what, done

    def check(self) -> Answer:
        try:
            self._done.result(timeout=0.1)
        except TimeoutError:
            return Answer(progress=self._progress)
        return Answer()


class Host:
    def __init__(self) -> None:
        self._levels = Levels()
        self._written: Written | None = None
        self._preparations: dict[bytes, Preparation] = {}

    def obey(self, order: Order) -> Answer:
        try:
            if order.turn and self._written:
                for game_id in order.ended:
                    self._written.forget(game_id)
                return Answer(_sendable(self._written.choose(seeded(order.turn))))
            if order.turn:
                return Answer(self._levels.choose(order.turn))
            if order.prepare:
                return self._prepare(order.prepare)
            assert order.load
            sys.argv = [order.load]
            self._written = load_file(order.load)
            return Answer()
        except BaseException as error:
            line, trace = map(_sendable, describe(error))
            return Answer(error=line, traceback=trace)

    def _prepare(self, wanted: Prepare) -> Answer:
        key = msgspec.json.encode(wanted)
        if key not in self._preparations:
            self._preparations[key] = Preparation(wanted.game, wanted.level, wanted.options)
        return self._preparations[key].check()


def _sendable(text: str) -> str:
    """Short enough for one line of ours, and free of lone surrogates."""
    return text[-6000:].encode(errors="replace").decode()


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the conversation off standard input and output, so that the bot may print."""
    orders, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (until we exit)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return orders, answers


def main() -> None:
    orders, answers = _private_pipes()
    faulthandler.enable()
    if sys.platform != "win32":
        # A bot that is stopped for being late shows where it was stuck.
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)
    gc.freeze()  # our own modules need not be searched for garbage on the bot's time
    host = Host()
    for line in orders:
        answers.write(msgspec.json.encode(host.obey(read_order(line))) + b"\n")
        answers.flush()


if __name__ == "__main__":
    main()
