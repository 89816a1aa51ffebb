"""The main module of a Python bot's process: reads each `BotRequest` and writes a `BotReply`."""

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
from pencilgames.client.runner.levels import LevelPlayer
from pencilgames.client.runner.loading import load_bot
from pencilgames.client.runner.seeding import seed_generators
from pencilgames.client.runner.source import PythonBot, describe
from pencilgames.client.runner.turn import BotReply, BotRequest, Prepare, Turn, read_request
from pencilgames.protocol.games import GAMES, find_game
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

    def check(self) -> BotReply:
        try:
            self._done.result(timeout=0.1)
        except TimeoutError:
            return BotReply(progress=self._progress)
        return BotReply()


class ThinkingCancelled(BaseException):
    """Nobody wants the move any more."""


class BotRequestHandler:
    def __init__(self) -> None:
        self._levels = LevelPlayer()
        self._bot: PythonBot | None = None
        self._preparations: dict[bytes, Preparation] = {}
        self._thinking = False

    def handle(self, request: BotRequest) -> BotReply:
        try:
            if request.turn and self._bot:
                for game_id in request.ended:
                    self._bot.forget(game_id)
                seed_generators(request.turn.seed)
                return BotReply(_sendable(self._bot.choose(request.turn)))
            if request.turn:
                return BotReply(self._think(request.turn))
            if request.prepare:
                return self._prepare(request.prepare)
            assert request.load
            self._bot = load_bot(request.load)
            gc.freeze()  # searching a library such as numba for garbage takes a tenth of a second
            return BotReply()
        except BaseException as error:
            line, trace = map(_sendable, describe(error))
            return BotReply(error=line, traceback=trace)

    def _think(self, turn: Turn) -> str:
        try:
            self._thinking = True
            return self._levels.choose(turn)
        finally:
            self._thinking = False

    def _cancel(self, *signal_and_frame: object) -> None:
        if self._thinking:
            self._thinking = False
            raise ThinkingCancelled

    def _prepare(self, wanted: Prepare) -> BotReply:
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR1, self._cancel)
        key = msgspec.json.encode(wanted)
        if key not in self._preparations:
            self._preparations[key] = Preparation(wanted.game, wanted.level, wanted.options)
        return self._preparations[key].check()


def _sendable(text: str) -> str:
    """Short enough for one line of ours, and free of lone surrogates."""
    return text[-6000:].encode(errors="replace").decode()


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move requests and replies off standard input and output, so that the bot may print."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115 (until we exit)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def main() -> None:
    requests, replies = _private_pipes()
    GAMES.quiet = True
    faulthandler.enable()
    if sys.platform != "win32":
        # A bot that is stopped for being late shows where it was stuck.
        faulthandler.register(signal.SIGTERM, all_threads=False, chain=True)
    gc.freeze()  # our own modules need not be searched for garbage on the bot's time
    handler = BotRequestHandler()
    for line in requests:
        replies.write(msgspec.json.encode(handler.handle(read_request(line))) + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
