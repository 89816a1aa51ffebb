"""The authority: it checks every move, and has it on disk before anyone hears of it.

These names are for the command line. Other programs run `pencilgames serve` and speak the protocol.
"""

from pencilgames.server.app import Server, open_server
from pencilgames.server.config import Config, Limits

__all__ = ["Config", "Limits", "Server", "open_server"]
