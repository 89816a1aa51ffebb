"""Announcing and browsing, between machines made of network namespaces."""

import json
from ipaddress import ip_interface

import pytest

from pencilgames.client.net.discovery import NetworkLink, usable_addresses

pytest_plugins = ["tests.network"]

ANNOUNCE = """
import sys, trio
from pencilgames.client.net.discovery import announce, lan_addresses
async def main():
    async with trio.open_nursery() as nursery:
        nursery.start_soon(announce, 7000, {name!r}, {host!r})
        print(*lan_addresses())
        await trio.to_thread.run_sync(sys.stdin.read)
        nursery.cancel_scope.cancel()
trio.run(main)
"""
BROWSE = """
import json, trio
from pencilgames.client.net.discovery import browse
def report(result):
    servers = {found.name: list(map(str, found.addresses)) for found in result.servers}
    print(json.dumps(servers or result.problem))
trio.run(browse, report)
"""


def announcing(machine, name="Ada", host=""):
    return machine.python(ANNOUNCE.format(name=name, host=host))


def hear(browser, kind):
    """The browser's next report of servers (a dict) or of trouble (a str)."""
    return next(told for line in browser.stdout if isinstance(told := json.loads(line), kind))


def test_a_host_on_two_networks_is_found_on_each_by_the_address_that_works_there(machine):
    host, near, far = machine(), machine(), machine()
    host.cable(near, "eth0", "192.0.2.1/24 fe80::1/64", "192.0.2.2/24 fe80::2/64")
    host.cable(far, "eth1", "2001:db8::1/64 fe80::3/64", "2001:db8::2/64 fe80::4/64")
    server = announcing(host, "Åsa\x1b[2J")
    assert server.stdout.readline().split() == ["192.0.2.1", "2001:db8::1"]
    browsers = near.python(BROWSE), far.python(BROWSE)
    assert hear(browsers[0], dict) == {"Åsa[2J": ["192.0.2.1:7000"]}
    assert hear(browsers[1], dict) == {"Åsa[2J": ["[2001:db8::1]:7000"]}
    server.communicate()
    assert server.returncode == 0
    for browser in browsers:
        assert "multicast" in hear(browser, str)


def test_a_network_that_comes_up_later_is_used(machine):
    host, guest = machine(), machine()
    announcing(host)
    browser = guest.python(BROWSE)
    assert "not on a network" in hear(browser, str)
    host.cable(guest, "eth0", "192.0.2.1/24", "192.0.2.2/24")
    assert hear(browser, dict) == {"Ada": ["192.0.2.1:7000"]}


def test_a_server_on_loopback_announces_nothing(machine):
    alone = machine()
    announcing(alone, "Private", "127.0.0.1").stdout.readline()
    browser = alone.python(BROWSE)
    assert isinstance(json.loads(browser.stdout.readline()), str)
    announcing(alone, "Public")
    assert hear(browser, dict) == {"Public": ["127.0.0.1:7000"]}


@pytest.mark.parametrize(
    ("announced", "usable"),
    [
        ("172.17.0.1 10.1.1.1 2001:db8::9 192.168.1.9", "192.168.1.9 2001:db8::9"),
        ("172.17.0.1 192.168.1.5", "172.17.0.1 192.168.1.5"),  # this very machine
        ("172.17.0.1 fe80::9%2", "fe80::9%2"),
        ("172.17.0.1 10.1.1.1 fe80::9", "10.1.1.1"),  # behind a router that passes mDNS on
        ("127.0.0.1 0.0.0.0 224.0.0.1 fe80::9", ""),
    ],
)
def test_only_addresses_that_can_lead_to_the_server_are_tried(announced, usable):
    mine = "192.168.1.5/24", "172.17.0.1/16", "2001:db8::5/64"
    assert (
        usable_addresses(announced.split(), [NetworkLink(ip_interface(a), 2) for a in mine])
        == usable.split()
    )
