"""Standing in for Windows's libraries. scripts/wine runs the same code against Wine's."""

import ctypes
import sys


class Libraries:
    """Every call is recorded in `calls` and succeeds, unless `effects` has a function for it."""

    def __init__(self, monkeypatch, **effects):
        self.calls, self._effects = {}, effects
        monkeypatch.setattr(sys, "platform", "win32")
        monkeypatch.setattr(ctypes, "WinDLL", lambda name, **_: self, raising=False)
        monkeypatch.setattr(ctypes, "get_last_error", lambda: 5, raising=False)
        monkeypatch.setattr(ctypes, "WinError", PermissionError, raising=False)

    def __getattr__(self, name):
        def call(*arguments):
            self.calls[name] = arguments
            return self._effects.get(name, lambda *_: 1)(*arguments)

        return call
