"""Tables and machine code that are slow to make, kept in the user's cache folder.

A file's name carries its version, so releases never touch each other's files, and its first bytes
are a checksum. Where nothing can be written, things are made afresh in each process.
"""

import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

_HEADER = b"pencilgames cache 1\n"


def cached(name: str, version: int, build: Callable[[], bytes]) -> bytes:
    """A table from the cache, or else built and put there. Raise `version` when it changes."""
    path = _folder() / f"{name}.v{version}"
    data = _read(path)
    if data is None:
        _write(path, data := build())
    return data


def compiled(function: F) -> F:
    """Compile with numba on the first call, to code that releases the interpreter's lock.

    Numba's own cache trusts damaged files, needs a place that it can write to, and overlooks a
    change in a function's callees. This one is good for one state of the function's package.
    """
    import numba

    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = _MachineCode(function, numba.__version__)
    return cast(F, dispatcher)


class _MachineCode:
    """What a numba dispatcher asks of its cache."""

    cache_path = None

    def __init__(self, function: Callable[..., Any], numba: str) -> None:
        self._name = function.__name__
        package = _fingerprint(Path(function.__code__.co_filename).parent)
        self._version = function.__module__, package, numba, sys.version

    def _path(self, signature: object, codegen: Any) -> Path:
        version = repr((self._version, str(signature), codegen.magic_tuple())).encode()
        return _folder() / "compiled" / f"{self._name}.{hashlib.sha256(version).hexdigest()[:20]}"

    def load_overload(self, signature: object, context: Any) -> object:
        from numba.core.compiler import CompileResult

        context.refresh()
        data = _read(self._path(signature, context.codegen()))
        return data and cast(Any, CompileResult)._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: object, result: Any) -> None:
        from numba.core import serialize

        if not result.library.has_dynamic_globals:  # addresses that die with this process
            data = cast(Any, serialize).dumps(result._reduce())
            _write(self._path(signature, result.codegen), data)


def _folder() -> Path:
    return user_cache_path("pencilgames", appauthor=False)


@cache
def _fingerprint(package: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(package.glob("*.py"))))).hexdigest()


def _seal(data: bytes) -> bytes:
    return _HEADER + hashlib.sha256(data).digest()


def _read(path: Path) -> bytes | None:
    """A file's contents if it is whole. A damaged one is set aside, under a name that says so."""
    with suppress(OSError):
        with path.open("rb") as file:
            seal, data = file.read(len(_seal(b""))), file.read()
        if seal == _seal(data):
            return data
        path.replace(path.with_name(f"{path.name}.damaged"))
    return None


def _write(path: Path, data: bytes) -> None:
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, suffix=".new")
        try:
            with open(handle, "wb") as file:
                file.writelines((_seal(data), data))
            os.replace(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
