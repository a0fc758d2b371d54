from types import SimpleNamespace

import ifaddr
import pytest

from games.features.common.queries.addresses import site_address, wifi_addresses
from games.features.hosting.server.welcome import welcome


@pytest.fixture
def adapters(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.5", "wlan0": "192.168.1.20"}
    monkeypatch.setattr(
        ifaddr,
        "get_adapters",
        lambda: [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in found.items()],
    )
    return found


def test_the_wifi_comes_first_and_containers_last(adapters):
    assert wifi_addresses() == ["192.168.1.20", "10.0.0.5", "172.17.0.1"]


@pytest.mark.parametrize(
    ("browsing", "public", "for_phones"),
    [
        ("localhost:8000", "", "http://192.168.1.20:8000"),
        ("[::1]:8000", "", "http://192.168.1.20:8000"),
        ("10.0.0.5:8000", "", "http://10.0.0.5:8000"),
        ("localhost:8000", "https://euchre.example.org", "https://euchre.example.org"),
    ],
)
def test_pages_give_an_address_that_a_phone_can_reach(adapters, rf, settings, browsing, public, for_phones):
    settings.PUBLIC_URL = public
    assert site_address(rf.get("/", headers={"Host": browsing})) == for_phones


def test_serve_shows_the_wifi_address_with_a_code_and_the_set_up_link(adapters):
    text = welcome("0.0.0.0", 8000, setup_token="abc", colour=False)
    assert "running at http://192.168.1.20:8000" in text
    assert "▄▄▄▄▄" in text
    assert "try http://10.0.0.5:8000" in text
    assert "http://192.168.1.20:8000/setup/abc/" in text


def test_serve_says_when_there_is_no_network(adapters):
    adapters.clear()
    text = welcome("0.0.0.0", 8000, setup_token="", colour=False)
    assert "running at http://localhost:8000" in text
    assert "on no network" in text
    assert "/setup/" not in text
