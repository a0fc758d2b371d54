import socket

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
