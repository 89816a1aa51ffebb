"""A dedicated server on a LAN."""

import sys

from tests.terminal import Terminal

pytest_plugins = ["tests.network"]


def test_a_server_that_announces_itself_is_found_by_a_bare_join(machine, monkeypatch):
    host, guest = machine(), machine()
    host.cable(guest, "eth0", "192.0.2.1/24", "192.0.2.2/24")
    monkeypatch.setenv("PENCILGAMES_ANNOUNCE", "Chess Club")
    command = sys.executable, "-m", "pencilgames", "serve"
    host.python(f"import os; os.execv({command[0]!r}, {command!r})").stdout.readline()
    with Terminal("join", "--name", "Sam", prefix=guest.prefix) as sam:
        sam.wait_for("Chess Club")
