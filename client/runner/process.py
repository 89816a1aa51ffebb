"""A bot in a process of its own, started when it is needed and again after it has died."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec

from pencilgames.client.runner.child import Child, start_child
from pencilgames.client.runner.spec import Spec
from pencilgames.client.runner.turn import BotReply, BotRequest, Prepare, Turn, write_request
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games.builtin import BUILT_IN

#: Seconds for which `bot_main` may be silent while it starts, loads or prepares.
_READY_SECONDS = 60
#: Another program does not say when it has started, so its first move gets these seconds more.
STARTING_SECONDS = 3
_BOT_MAIN = (sys.executable, "-P", "-u", "-m", "pencilgames.client.runner.bot_main")
_decode = msgspec.json.Decoder(BotReply).decode


class Forfeit(Failure):
    """A bot gave no legal move. `kind` is crash, timeout or illegal, and `detail` its traceback."""

    def __init__(self, kind: str, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.kind = kind
        self.detail = detail


class BotProcess:
    """A user's bot or, with no `spec`, the levels. `on_output` is given what it prints.

    Blocking, and safe to share between threads, which take turns.
    """

    def __init__(self, spec: Spec | None = None, on_output: Callable[[str], object] = len) -> None:
        self._file = spec.words[0] if spec and spec.kind == "file" else None
        self._command = spec.words if spec and spec.kind == "exec" else None
        self._on_output = on_output
        self._child: Child | None = None
        self._new = self._must_restart = self._closed = False
        self._ended: list[str] = []
        self._busy = threading.Lock()

    def start(self) -> None:
        """Have it running, off the clock; or raise `Forfeit`."""
        with self._busy:
            self._start()

    def prepare(self, wanted: Prepare) -> tuple[str, float] | None:
        """How far a level is with getting ready, or None when it is."""
        with self._busy:
            return self._request(BotRequest(prepare=wanted), _READY_SECONDS).progress

    def choose(self, turn: Turn, limit: float) -> str:
        """The bot's move, given within `limit` seconds; or raise `Forfeit`."""
        with self._busy:
            if not self._command:
                if turn.game not in BUILT_IN:  # it may be registered in our process only
                    turn = turn.with_moves()
                ended, self._ended = self._ended, []
                return self._request(BotRequest(turn=turn, ended=tuple(ended)), limit).move
            self._start()
            grace, self._new = STARTING_SECONDS * self._new, False
            line = self._exchange(msgspec.json.encode(turn.with_moves()), limit, grace)
            return line.decode(errors="replace").strip()

    def forget(self, game_id: str) -> None:
        """A game has ended, so what a class has kept for it can go."""
        if self._file:
            self._ended.append(game_id)

    def restart_if_program(self) -> None:
        """After a bad move: a program's answers may be out of step, so start it again."""
        self._must_restart = bool(self._command)

    def close(self) -> None:
        """End the process for good, even in mid-thought. An idle one may first tidy up."""
        self._closed = True
        while not self._busy.acquire(timeout=0.02):
            if child := self._child:
                child.kill()
        if self._child and (self._file or self._command):
            self._child.finish(interrupt=False)
        self._stop()
        self._busy.release()

    def _start(self) -> Child:
        if self._closed:
            raise Forfeit("crash", "it has been stopped")
        if self._must_restart:
            self._must_restart = False
            self._stop()
        if self._child:
            return self._child
        # The order of a set of strings follows the hash seed, and would make games unrepeatable.
        env = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8", **os.environ}
        if self._command:
            env = {"PYTHONUNBUFFERED": "1", **env}
        command = self._command or _BOT_MAIN
        try:
            self._child, self._new = start_child(command, env), True
        except OSError as error:
            raise Forfeit("crash", f"Cannot run {command[0]}: {error.strerror}.") from None
        if self._file:
            try:
                self._request(BotRequest(load=self._file), _READY_SECONDS)
            except Forfeit as forfeit:
                self._stop()
                reason = f"Cannot load {Path(self._file).name}. {forfeit}"
                raise Forfeit("crash", reason, forfeit.detail) from None
        return self._child

    def _request(self, request: BotRequest, limit: float) -> BotReply:
        line = self._exchange(write_request(request), limit)
        try:
            answer = _decode(line)
        except (msgspec.DecodeError, ValueError):
            self._stop()
            raise Forfeit("crash", "it wrote to a file descriptor that was not its own") from None
        if answer.error:
            raise Forfeit("crash", answer.error, answer.traceback)
        return answer

    def _exchange(self, line: bytes, limit: float, grace: float = 0) -> bytes:
        child = self._start()
        try:
            answer = child.exchange(line, limit + grace)
        except TimeoutError:
            child.finish(interrupt=True)
            kind, reason = "timeout", f"no answer within {limit:.3g} s"
            if self._command:
                reason += " (end each move with a newline, and flush)"
        except EOFError:
            kind, reason = "crash", _explain(status := child.finish(interrupt=False))
            if self._command and status == 0:
                reason += " (keep reading lines until the input ends)"
        else:
            if printed := child.output.take():
                self._on_output(printed)
            return answer
        output = child.output.take(ended=True)[-6000:]
        self._stop()
        raise Forfeit(kind, reason, _without_our_frames(output))

    def _stop(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _explain(status: int | None) -> str:
    if status is None:
        return "it closed its standard output"
    if status < 0:
        return f"it was ended by a signal: {signal.strsignal(-status)}"
    return f"it exited with status {status}"


def _without_our_frames(stack: str) -> str:
    """A stack dump runs from the innermost frame outwards, so ours end it."""
    return stack.partition(f'  File "{Path(__file__).with_name("source.py")}"')[0]
