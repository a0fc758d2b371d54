import socket
import sys

import pytest

from games.features.hosting.server.listening import configure_port


def keeps_alive(one):
    return bool(one.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE))


def test_only_the_sites_port_is_configured_and_its_connections_inherit_that():
    with socket.create_server(("127.0.0.1", 0)) as site, socket.create_server(("127.0.0.1", 0)) as other:
        address = site.getsockname()
        assert configure_port(address[1])
        with socket.create_connection(address), site.accept()[0] as phone:
            assert (keeps_alive(phone), keeps_alive(other)) == (True, False)
    assert not configure_port(address[1])


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS can't say whether a socket is listening")
def test_a_port_that_is_only_reserved_is_not_open_yet():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert not configure_port(reserved.getsockname()[1])
