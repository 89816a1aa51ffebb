"""A bot in a process of its own, started when it is needed and again after it has died."""

import os
import re
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from pencilgames.client.runner.child import Child, start_child
from pencilgames.client.runner.launch import launch
from pencilgames.client.runner.output import CappedOutput
from pencilgames.client.runner.sandbox import Sandbox
from pencilgames.client.runner.spec import Spec
from pencilgames.client.runner.turn import (
    BotReply,
    BotRequest,
    LoadBot,
    Prepare,
    Turn,
    write_request,
)
from pencilgames.client.runner.usage import UsageMeter
from pencilgames.protocol.errors import Failure
from pencilgames.protocol.games.builtin import BUILT_IN

#: Seconds for which `bot_main` may be silent while it starts, loads or prepares.
_READY_SECONDS = 60
#: Another program does not say when it has started, so its first move gets these seconds more.
STARTING_SECONDS = 3
#: A limit in CPU time also ends a move after this many times as long, and these seconds more.
BACKSTOP_FACTOR, BACKSTOP_SECONDS = 10, 3
_DETAIL_BYTES = 8000
_decode = msgspec.json.Decoder(BotReply).decode


class Forfeit(Failure):
    """A bot gave no legal move. `kind` is crash, timeout or illegal, and `detail` its traceback."""

    def __init__(self, kind: str, reason: str, detail: str = "") -> None:
        super().__init__(reason)
        self.kind = kind
        self.detail = detail


class BotProcess:
    """A user's bot or, with no `spec`, the levels. `on_output` is given what it prints.

    With `cpu_time`, limits are in CPU seconds. `game` is what it will play, if that is known.
    `niceness` lowers its priority, on POSIX.
    Blocking, and safe to share between threads, which take turns.
    """

    def __init__(
        self,
        spec: Spec | None = None,
        on_output: Callable[[str], object] = len,
        *,
        game: str | None = None,
        cpu_time: bool = False,
        sandbox: Sandbox | None = None,
        niceness: int = 0,
    ) -> None:
        self._spec, self._kind = spec, spec.kind if spec else "level"
        self._on_output, self._game = on_output, game
        self._cpu_time, self._sandbox, self._niceness = cpu_time, sandbox, niceness
        self._child: Child | None = None
        self._meter: UsageMeter | None = None
        self._must_restart = self._closed = False
        self._ended: list[str] = []
        self._busy = threading.Lock()
        self._game_id = ""
        self._cpu_before = self._grace = 0.0
        #: The seconds charged for the latest move, by the clock that limits it.
        self.spent = 0.0

    def start(self) -> None:
        """Have it running, off the clock; or raise `Forfeit`."""
        with self._busy:
            self._start()

    def prepare(self, wanted: Prepare) -> tuple[str, float] | None:
        """How far a level is with getting ready, or None when it is."""
        with self._busy:
            return self._ask(BotRequest(prepare=wanted), _READY_SECONDS).progress

    def choose(self, turn: Turn, limit: float, cancelled: threading.Event | None = None) -> str:
        """The bot's move, given within `limit` seconds; or raise `Forfeit`.

        On POSIX a prepared level stops thinking, with a `Forfeit`, once `cancelled` is set.
        """
        with self._busy:
            self._start()
            if self._meter and turn.game_id != self._game_id:
                # CPU time counts from a game's first turn, and also between its turns.
                self._game_id, self._cpu_before = turn.game_id, self._meter.read().cpu_seconds
            if self._kind == "exec":
                line = self._exchange(msgspec.json.encode(turn.with_moves()), limit)
                return _without_byte_order_mark(line).decode(errors="replace").strip()
            if turn.game not in BUILT_IN:  # it may be registered in our process only
                turn = turn.with_moves()
            ended, self._ended = self._ended, []
            return self._ask(BotRequest(turn=turn, ended=tuple(ended)), limit, cancelled).move

    def forget(self, game_id: str) -> None:
        """A game has ended, so what a class has kept for it can go."""
        if self._kind == "file":
            self._ended.append(game_id)

    def restart_if_program(self) -> None:
        """After a bad move: a program's answers may be out of step, so start it again."""
        self._must_restart = self._kind == "exec"

    def close(self) -> None:
        """End the process for good, even in mid-thought. An idle one may first tidy up."""
        self._closed = True
        while not self._busy.acquire(timeout=0.02):
            if child := self._child:
                child.kill()
        if self._child and self._spec:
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
        command, env = launch(self._spec)
        if self._sandbox and self._spec:
            command, env = self._sandbox.wrap(self._spec, command, env)
        try:
            self._child = start_child(command, env)
        except OSError as error:
            raise Forfeit("crash", f"Cannot run {command[0]}: {error.strerror}.") from None
        if self._niceness and sys.platform != "win32":
            with suppress(OSError):  # it has ended already
                os.setpriority(os.PRIO_PROCESS, self._child.pid, os.nice(0) + self._niceness)
        if self._cpu_time or self._sandbox:
            self._meter, self._game_id, self._cpu_before = UsageMeter(self._child.pid), "", 0
        if self._kind == "exec":
            self._grace = STARTING_SECONDS
        elif self._spec:
            self._load(self._spec)
        return self._child

    def _load(self, spec: Spec) -> None:
        try:
            self._ask(BotRequest(LoadBot(spec.words[0], spec.settings, self._game)), _READY_SECONDS)
        except Forfeit as forfeit:
            self._stop()
            reason = f"Cannot load {Path(spec.words[0]).name}. {forfeit}"
            if spec.venv and "No module named 'msgspec" in forfeit.detail:
                reason += f". Install msgspec in {spec.venv}, whose Python is not this one."
            elif self._sandbox and re.search("(Module|File)NotFoundError", reason):
                reason += ". An isolated bot sees only its own file, or its folder if it is one."
            raise Forfeit("crash", reason, forfeit.detail) from None

    def _ask(
        self, request: BotRequest, limit: float, cancelled: threading.Event | None = None
    ) -> BotReply:
        line = self._exchange(write_request(request), limit, cancelled)
        try:
            answer = _decode(line)
        except (msgspec.DecodeError, ValueError):
            self._stop()
            raise Forfeit("crash", "it wrote to a file descriptor that was not its own") from None
        if answer.error:
            raise Forfeit("crash", answer.error, answer.traceback)
        return answer

    def _exchange(
        self, line: bytes, limit: float, cancelled: threading.Event | None = None
    ) -> bytes:
        """The answer to a line; or else stop the process, and raise `Forfeit`."""
        child = self._start()
        try:
            answer = self._answer_within_limits(child, line, limit, cancelled)
        except Forfeit as forfeit:
            child.finish(interrupt=True)
            kind, reason = forfeit.kind, str(forfeit)
        except EOFError:
            kind, reason = "crash", _explain(status := child.finish(interrupt=False))
            if self._kind == "exec" and status == 0:
                reason += " (keep reading lines until the input ends)"
        else:
            if printed := child.output.take():
                self._on_output(printed)
            return answer
        detail = CappedOutput(_DETAIL_BYTES)
        detail.add(_without_our_frames(child.output.take(ended=True)).encode())
        self._stop()
        raise Forfeit(kind, reason, detail.take())

    def _answer_within_limits(
        self, child: Child, line: bytes, limit: float, cancelled: threading.Event | None
    ) -> bytes:
        """Also sets `spent`."""
        grace, self._grace, self.spent = self._grace, 0, 0
        began, allowed = time.perf_counter(), limit + grace
        by_cpu = self._cpu_time and bool(self._game_id)  # loading is limited by the wall clock
        wait = BACKSTOP_FACTOR * allowed + BACKSTOP_SECONDS if by_cpu else allowed

        def watch() -> None:
            if cancelled and cancelled.is_set() and sys.platform != "win32":
                os.kill(child.pid, signal.SIGUSR1)
            if self._meter:
                usage = self._meter.read()
                self.spent = usage.cpu_seconds - self._cpu_before
                if self._sandbox and (excess := self._sandbox.excess(usage)):
                    raise Forfeit("crash", excess)
                if by_cpu and self.spent > allowed:
                    raise Forfeit("timeout", f"it used more than {limit:.3g} s of CPU time")

        try:
            answer = child.exchange(line, wait, watch)
            if self._meter:
                watch()
            return answer
        except TimeoutError:
            within = f"{wait:.3g} s by the wall clock" if by_cpu else f"{limit:.3g} s"
            advice = " (end each move with a newline, and flush)" if self._kind == "exec" else ""
            raise Forfeit("timeout", f"no answer within {within}{advice}") from None
        finally:
            if by_cpu:
                self._cpu_before += self.spent
            else:
                self.spent = time.perf_counter() - began
            if self.spent > limit:
                self.spent = max(0, self.spent - grace)

    def _stop(self) -> None:
        if self._child:
            self._child.close()
            self._child = self._meter = None


def _without_byte_order_mark(line: bytes) -> bytes:
    """A move is ASCII, so dropping the zero bytes reads UTF-16 too."""
    return line.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")


def _explain(status: int | None) -> str:
    if status is None:
        return "it closed its standard output"
    if status < 0:
        return f"it was ended by a signal: {signal.strsignal(-status)}"
    return f"it exited with status {status}"


def _without_our_frames(stack: str) -> str:
    """A stack dump runs from the innermost frame outwards, so ours end it."""
    return re.split(r'  File "[^"]*/client/runner/(?:source|loading).py"', stack)[0]
