"""The page under `host` and `serve`, behind nginx, and after an upgrade."""

import os
import re
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import segno
import trustme

from pencilgames.client.state.memory import Memory
from tests import processes
from tests.client.web.conftest import require
from tests.client.web.rig import Service
from tests.client.web.socket_guest import open_guest
from tests.end_to_end.test_typing import host, invitation
from tests.terminal import Terminal

ROOT = Path(__file__).parents[3]


def dark_modules(terminal):
    """The QR code on the screen. Its colours are its own, so the terminal's do not matter."""
    rows = []
    for line in terminal.screen.buffer.values():
        if cells := [line[x] for x in range(80) if line[x].bg in ("000000", "black")]:
            assert {cell.fg for cell in cells} == {"ffffff"}
            rows += [[cell.data in dark for cell in cells] for dark in (" ▄", " ▀")]
    return rows


def test_a_guest_scans_the_hosts_screen_and_outlasts_a_kill_and_a_new_address(visit):
    with host("tictactoe", web=True) as ada:
        link = ada.wait_for_match(r"http://\S+")[0]
        assert link.endswith(invitation(ada)[1])
        wanted = [list(map(bool, row)) for row in segno.make_qr(link, error="L").matrix_iter(1, 4)]
        assert dark_modules(ada)[: len(wanted)] == wanted
        guest = visit(link, "Ada")
        guest.sees("Someone here is called Ada.")
        guest.enter("name", "Sam")
        ada.wait_for("Your turn")
        ada.enter("b2")
        guest.sees("Your turn")
        (child,) = processes.started_here("--child")
        os.kill(child, signal.SIGKILL)
        guest.tap("a1")
        ada.wait_for("O a1")
        ada.enter("c3")
        guest.sees("Your turn")
    assert processes.all_end()

    with Terminal("host", "--host", "127.0.0.2", "--port", 0, "--name", "Ada") as ada:
        ada.wait_for("/code")
        guest.sees("The connection is lost.", "#trouble")
        guest.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 60000; }")
        guest.sees("If the host has a new address", "#trouble")
        ada.enter("/code")
        ada.wait_for("Who needs a")
        ada.click_on("Type a name")
        ada.wait_for("Name>")
        ada.enter("ADA")
        ada.wait_for("That is you.")
        ada.click_on("Sam")
        code = ada.wait_for_match(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}\b")[0]
        guest.page.goto(ada.wait_for_match(r"http://\S+")[0])
        guest.enter("name", "Sam")
        guest.press("I am Sam")
        guest.sees("A host types /code")
        guest.enter("code", "AAAA-AAAA")
        guest.sees("That code is wrong")
        guest.enter("code", code.lower())
        guest.tap("a2")
        guest.page.reload()
        guest.sees("Ada's turn")
        ada.click_on("Esc back")
        ada.wait_for("Who needs a")
        ada.click_on("Esc back")
        ada.wait_for("Sam is back.")


def test_hosting_goes_on_without_the_page_and_says_why():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with host("tictactoe", "--web-port", port, web=True) as ada:
            ada.wait_for(f"There is no page for browsers. Port {port}")
            assert invitation(ada)
    with host("tictactoe") as ada:
        assert invitation(ada) and "browser" not in ada.text
        assert not processes.started_here("--child")


async def test_serve_starts_the_page_by_a_setting_and_knows_its_guests_addresses(tmp_path):
    settings = {"PENCILGAMES_WEB_PORT": "0", "PENCILGAMES_WEB_PROXIES": "127.0.0.1"}
    with Service(tmp_path, "serve", **settings) as server:
        server.admin("ban", "203.0.113.1")
        port = int(re.search(r"page for browsers on port (\d+)", server.log)[1])
        for address, text in (("203.0.113.1", "banned"), ("203.0.113.2", "You are Ned")):
            async with open_guest(port, "Ned", X_Forwarded_For=address) as guest:
                await guest.sees(text)
    assert "Traceback" not in server.log and "WARNING" not in server.log


def test_the_guides_nginx_config_serves_the_page_over_https(visit, site, tmp_path):
    nginx = require(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    guide = (ROOT / "docs" / "browser.md").read_text()
    block = re.search(r"```nginx\n(.*?)```", guide, re.DOTALL)[1]
    trustme.CA().issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "c"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"https://localhost:{port}"
    flags = "--server", site.server.address, "--url", url, "--proxy", "127.0.0.1"
    with Service(tmp_path / "web", "web", *flags) as page:
        block = block.replace(" 443", f" 127.0.0.1:{port}").replace(":7415;", f":{page.port};")
        block = re.sub(r"/etc/ssl/games\.\w+", "c", block)
        folders = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{name}_temp_path {name};" for name in folders)
        config = "daemon off; pid pid; error_log stderr notice; events {}"
        (tmp_path / "conf").write_text(f"{config} http {{ access_log off; {scratch} {block} }}")
        command = nginx, "-p", tmp_path, "-c", "conf", "-e", "stderr"
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as proxy:
            try:
                assert any("start worker" in line for line in proxy.stderr)
                guest = visit(url, "Mo", ignore_https_errors=True)
                guest.sees(f"{url}/{guest.open_room('Tick')}")
                (cookie,) = guest.context.cookies()
                assert cookie["secure"] and cookie["name"].startswith("__Host-")
            finally:
                proxy.terminate()


async def test_a_guest_stored_by_1_1_0_is_found_by_their_cookie(site):
    stored = ROOT / "tests" / "fixtures" / "guests-1"
    (folder,) = stored.iterdir()
    assert Memory(folder).read().passwords == {"127.0.0.1": "sesame"}
    shutil.copytree(stored, site.folder / "pencilgames" / "guests", dirs_exist_ok=True)
    async with open_guest(site.port, cookie="A" * 43) as guest:
        await guest.sees("You are Old Guest")
