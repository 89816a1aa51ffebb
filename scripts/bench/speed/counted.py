"""A wrapper for `pencilgames` that adds a byte to a file each time a view is made for encoding.

Usage: python counted.py FILE PENCILGAMES ARGUMENTS...
"""

import runpy
import sys
from typing import Any

from pencilgames.protocol.games.tictactoe import TickTackToe

_view = TickTackToe.view

with open(sys.argv[1], "ab", buffering=0) as marks:

    def view(*arguments: Any) -> Any:
        marks.write(b".")
        return _view(*arguments)

    TickTackToe.view = view  # type: ignore[method-assign,assignment]
    del sys.argv[:2]
    runpy.run_path(sys.argv[0], run_name="__main__")
