"""Machines and cables made of network namespaces, cut off from every real network."""

import os
import subprocess
import sys

import pytest


class Machine:
    """A namespace that lasts as long as the process that holds it, so none is ever left behind."""

    def __init__(self):
        self._programs = []
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "ip link set lo up && echo up && exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if (said := self._holder.stdout.readline().strip()) != "up":
            self.close()
            raise OSError(said)
        #: Goes before a command, to run it on this machine.
        self.prefix = ("nsenter", f"--net=/proc/{self._holder.pid}/ns/net")

    def ip(self, *commands):
        script = "\n".join(commands)
        subprocess.run([*self.prefix, "ip", "-batch", "-"], input=script, text=True, check=True)

    def cable(self, other, name, mine, theirs):
        """Join two machines, giving each end its addresses and no others."""
        self.ip(f"link add {name} type veth peer name {name} netns {other._holder.pid}")
        for machine, addresses in ((self, mine), (other, theirs)):
            machine.ip(
                f"link set {name} addrgenmode none",
                *(f"address add {a} dev {name}{' nodad' * (':' in a)}" for a in addresses.split()),
                f"link set {name} up",
            )

    def python(self, code):
        command = [*self.prefix, sys.executable, "-u", "-c", code]
        pipe = subprocess.PIPE
        self._programs.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        return self._programs[-1]

    def close(self):
        for program in self._programs:
            with program:
                program.kill()
        self._holder.communicate()


@pytest.fixture
def machine():
    """Makes machines. Where it cannot, the test is skipped, except in CI."""
    made = []

    def make():
        try:
            made.append(Machine())
        except OSError as error:
            reason = f"Network namespaces need root, util-linux and iproute2: {error}"
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
        return made[-1]

    yield make
    for each in made:
        each.close()
