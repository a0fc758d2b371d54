"""The small server of docs/hosting.md: its own Caddyfile and service settings, https and SQLite."""

import os
import re
import shutil
import ssl
import subprocess

import pytest

from tests.factories import PASSWORD
from tests.processes.programs import Address, free_port, wait_until
from tests.processes.proxies import documented, submit
from tests.processes.scoring import HANDS_IN_A_GAME, Table

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="it needs Caddy")


@pytest.fixture
def start_caddy(tmp_path):
    running = []

    def start(port, plain_port, server):
        # Caddy listens on loopback only, signs its own certificate, and changes nothing on this machine.
        options = f"""admin off
            default_bind 127.0.0.1
            local_certs
            skip_install_trust
            http_port {plain_port}
            https_port {port}
            log {{"""
        changes = {"log {": options, "euchre.example.org": "127.0.0.1", ":8001": f":{server.port}"}
        (tmp_path / "Caddyfile").write_text(documented("caddyfile", changes))
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        log = tmp_path / "caddy.log"
        with log.open("wb") as output:
            caddy = subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | folders, stderr=output)
        running.append(caddy)
        wait_until(lambda: caddy.poll() is not None or "certificate obtained" in log.read_text(), "Caddy")
        assert caddy.poll() is None, log.read_text()
        root = tmp_path / "caddy/pki/authorities/local/root.crt"
        return Address(port, tls=ssl.create_default_context(cafile=root))

    yield start
    for caddy in running:
        caddy.terminate()
        caddy.wait()


def test_from_the_set_up_link_to_a_finished_game(new_site, start_caddy, tmp_path):
    port, plain = free_port(), Address(free_port())
    changes = {"euchre.example.org": f"127.0.0.1:{port}", "=/var/lib/euchre": f"={tmp_path}/data-0"}
    service = documented("ini", changes)
    assert "serve --host 127.0.0.1 --port 8001\n" in service
    site = new_site(**dict(re.findall(r"Environment=(\w+)=(.*)", service)))
    server = site.serve()
    front = start_caddy(port, plain.port, server)

    # The table tries again until Caddy has loaded its new certificate.
    table = Table(front)
    assert table.game["url"].startswith(f"https://127.0.0.1:{port}/games/")
    assert re.fullmatch(r"https://127.0.0.1(:\d+)?/sign-in/", plain.ask("/sign-in/").headers["Location"])
    assert f"https://127.0.0.1:{port}{server.setup_path}" in server.output
    account = {"username": "ann", "password": PASSWORD, "again": PASSWORD, "club_name": "Elm"}
    assert submit(front, server.setup_path, account).status == 302
    table.play(HANDS_IN_A_GAME)
    assert table.check()["finished"]

    server.kill()
    assert front.ask(f"/games/{table.game['token']}/").status == 502
    assert table.game["token"] not in (tmp_path / "caddy.log").read_text()
