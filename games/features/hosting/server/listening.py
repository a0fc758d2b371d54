"""A web process's listening socket, which granian opens and gives us no way to configure."""

import socket
import sys
from contextlib import suppress

#: Granian waits for a request's body for ever, so each phone that left the wifi in mid-post would keep
#: a thread. These make the system drop a connection that has not answered for about 15 seconds.
_KEEPALIVE_OPTIONS = {
    "TCP_KEEPIDLE": 5,
    "TCP_KEEPALIVE": 5,
    "TCP_KEEPINTVL": 2,
    "TCP_KEEPCNT": 5,
    "TCP_USER_TIMEOUT": 15_000,
}
#: A process that has just started has low numbers for its files. Windows counts them in fours.
_DESCRIPTORS = range(4096)


def configure_port(port: int) -> bool:
    """Set the options of this process's sockets on that port. Returns whether one is listening yet."""
    is_open = False
    for descriptor in _DESCRIPTORS:
        with suppress(OSError):
            found = socket.socket(fileno=descriptor)
            try:
                if found.family in (socket.AF_INET, socket.AF_INET6) and found.getsockname()[1] == port:
                    drop_silent_phones(found)
                    is_open = is_open or _is_listening(found)
            finally:
                found.detach()
    return is_open


def _is_listening(found: socket.socket) -> bool:
    """On Linux a process also inherits a socket that granian never uses. macOS has none, and can't say."""
    return sys.platform == "darwin" or bool(found.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN))


def drop_silent_phones(listener: socket.socket) -> None:
    """Python may know an option that this system refuses. The site works without any of them."""
    options = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
        (socket.IPPROTO_TCP, getattr(socket, name), value)
        for name, value in _KEEPALIVE_OPTIONS.items()
        if hasattr(socket, name)
    ]
    for level, option, value in options:
        with suppress(OSError):
            listener.setsockopt(level, option, value)
