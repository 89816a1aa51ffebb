"""Running a bot under bubblewrap, where it sees only the system, Python and its own files."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from glob import glob
from pathlib import Path

import pencilgames
from pencilgames.client.runner.spec import Spec, venv_python
from pencilgames.client.runner.usage import Usage, can_measure_usage
from pencilgames.protocol.errors import Failure

MEMORY_MB = 2048
#: Threads count as processes.
PROCESSES = 128
#: For each of /tmp and /dev/shm, the only places that can be written to.
DISK_MB = 64
_MB = 1 << 20
_SYSTEM = ["/usr", "/bin", "/sbin", "/lib*", "/nix/store", "/sys/devices/system/cpu"]
_SYSTEM += ["/etc/alternatives", "/etc/ld.so.*", "/etc/localtime", "/etc/java*", "/etc/mono"]
_PASSED: tuple[str, ...] = ("PATH", "LANG", "LC_", "TZ", "PYTHONHASHSEED", "PYTHONIOENCODING")
_PASSED += ("PYTHONUNBUFFERED", "PYTHONPATH", "PENCILGAMES_LENT", "OPENBLAS_", "OMP_")
#: A thread for each core of a large machine would use up the processes and the memory.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_AS_NOBODY = ("--reuid=65534", "--regid=65534", "--clear-groups")


@dataclass(frozen=True)
class Sandbox:
    """`hidden` paths are covered up even where they lie inside something that a bot may see."""

    hidden: tuple[Path, ...] = ()
    memory_mb: int = MEMORY_MB

    def check(self) -> None:
        """Raise `Failure` unless bots can be isolated here."""
        if not can_measure_usage():
            raise Failure("Cannot isolate bots: bubblewrap runs only on Linux.")
        trial = Spec("exec", (sys.executable, "-P", "-c", "import pencilgames.protocol.errors"))
        command, env = self.wrap(trial, list(trial.words), dict(os.environ))
        done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
        if done.returncode:
            said = done.stderr.strip().rpartition("\n")[2]
            raise Failure(
                f"Cannot isolate bots: {said or f'status {done.returncode}'}. It takes "
                "bubblewrap 0.8 or later, and a system that allows user namespaces."
            )

    def excess(self, usage: Usage) -> str | None:
        """Why a bot's processes, taken together, must be stopped."""
        over = usage.memory_bytes > self.memory_mb * _MB
        return f"it used more than {self.memory_mb} MB of memory" if over else None

    def wrap(
        self, spec: Spec, command: list[str], env: dict[str, str]
    ) -> tuple[list[str], dict[str, str]]:
        """The command and environment that run this one in isolation."""
        if sys.platform != "linux":
            raise NotImplementedError
        bwrap = _program("bwrap", "bubblewrap")
        command = [shutil.which(command[0]) or command[0], *command[1:]]
        mounts = self._mounts([*_runtime_paths(), *_program_paths(spec), *own_paths(spec)])
        disk = ("--perms", "1777", "--size", str(DISK_MB * _MB), "--tmpfs")
        place = ("--dir", os.getcwd(), "--chdir", os.getcwd())
        inside = [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--new-session"]
        inside += ["--die-with-parent", "--proc", "/proc", "--dev", "/dev", *disk, "/dev/shm"]
        inside += [*disk, "/tmp", *mounts, *place, "--remount-ro", "/dev", "--remount-ro", "/"]
        inside += [_program("prlimit", "util-linux"), f"--nproc={PROCESSES}", "--core=0"]
        inside += [f"--data={self.memory_mb * _MB}", f"--fsize={DISK_MB * _MB}", *command]
        if os.getuid() == 0:
            # No limit on processes binds root. So a first sandbox puts the same paths within reach
            # of the user `nobody`, who starts the real one.
            outside = [bwrap, "--die-with-parent", "--bind", "/proc", "/proc", "--dev", "/dev"]
            outside += ["--dir", "/tmp", *mounts, "--ro-bind", bwrap, bwrap]
            inside = [*outside, _program("setpriv", "util-linux"), *_AS_NOBODY, *inside]
        passed = {name: value for name, value in env.items() if name.startswith(_PASSED)}
        return inside, passed | _ONE_THREAD | {"HOME": "/tmp"}

    def _mounts(self, paths: Iterable[Path]) -> list[str]:
        shown = {form for path in paths for form in _forms(path) if form.exists()}
        covered = {
            folder / secret.relative_to(folder.resolve())
            for secret in (path.resolve() for path in self.hidden if path.exists())
            for folder in shown
            if secret not in shown and secret.is_relative_to(folder.resolve())
        }
        words, sealed, visible = list[str](), list[str](), dict[Path, bool]()
        for path in sorted(shown | covered):  # each after the folders above it
            above = next((visible[parent] for parent in path.parents if parent in visible), False)
            visible[path] = path not in covered
            if visible[path] and not above:
                words += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
            elif above and not visible[path] and path.is_dir():
                words += ["--tmpfs", str(path)]
                sealed += ["--remount-ro", str(path)]
            elif above and not visible[path]:
                words += ["--ro-bind", os.devnull, str(path)]
        return words + sealed


def own_paths(spec: Spec) -> list[Path]:
    """A bot's file or folder, or those that its command names."""
    return [Path(word) for word in spec.words if os.path.exists(word)]


def _program(name: str, package: str) -> str:
    if not (path := shutil.which(name)):
        raise Failure(f"Cannot isolate bots: there is no {name}. Install the package {package}.")
    return path


def _forms(path: Path) -> tuple[Path, Path]:
    return Path(os.path.abspath(path)), path.resolve()


def _runtime_paths() -> Iterator[Path]:
    yield from (Path(path) for pattern in _SYSTEM for path in glob(pattern))
    yield from map(Path, (sys.prefix, sys.base_prefix))
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())
    package = Path(pencilgames.__file__).parent
    yield from (package, package / "client", package / "protocol")  # links, in a checkout


def _program_paths(spec: Spec) -> Iterator[Path]:
    """The bot's interpreter, and the installation or virtual environment that it needs."""
    if spec.kind != "exec" and not spec.venv:
        return
    program = venv_python(spec.venv) if spec.venv else Path(shutil.which(spec.words[0]) or "")
    for form in _forms(program):
        prefix = form.parent.parent
        installed = form.parent.name == "bin" and (prefix / "lib").is_dir()
        general = prefix in (Path(prefix.root), Path.home(), Path.home() / ".local")
        yield prefix if installed and not general else form
