"""A browser's traffic, without the browser: one kept-alive connection, cookies and gzip."""

import gzip
import html
import json
import re
import socket
import time
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from tests.processes.programs import PATIENCE

#: The server drops a connection that has been idle for 30 seconds.
IDLE = 25


class WrongAnswer(Exception):
    pass


@dataclass
class Reply:
    status: int
    #: Names in lower case, and repeats kept.
    headers: list[tuple[str, str]]
    #: As sent, so still compressed.
    body: bytes
    seconds: float
    queries: int = 0

    def header(self, name):
        return next((value for its, value in self.headers if its == name), "")

    @cached_property
    def text(self):
        return (gzip.decompress(self.body) if self.header("content-encoding") else self.body).decode()

    @property
    def size(self):
        return len(self.body) + sum(len(name) + len(value) + 4 for name, value in self.headers)

    def attribute(self, name):
        if not (found := re.search(f' {name}="([^"]*)"', self.text)):
            raise WrongAnswer(f"The page has no {name}.")
        return html.unescape(found[1])


class Browser:
    """Speaks HTTP itself: a library's own time would be added to /healthz, and flatter every ratio."""

    def __init__(self, port, cookies=()):
        self.port, self.cookies, self._line, self._used = port, dict(cookies), None, 0

    def get(self, path, *, expect=(200,), htmx=False):
        return self._ask("GET", path, {"HX-Request": "true"} if htmx else {}, b"", expect)

    def post(self, path, fields, *, expect=(302,), htmx=False):
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": self.cookies["csrftoken"],
            **({"HX-Request": "true"} if htmx else {}),
        }
        return self._ask("POST", path, headers, urlencode(fields).encode(), expect)

    def post_json(self, path, data, *, token):
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        return self._ask("POST", path, headers, json.dumps(data).encode(), (201,))

    def upload(self, path, file):
        mark = "a-boundary-that-no-file-holds"
        head = f'--{mark}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"\r\n\r\n'
        headers = {
            "Content-Type": f"multipart/form-data; boundary={mark}",
            "X-CSRFToken": self.cookies["csrftoken"],
        }
        return self._ask(
            "POST", path, headers, head.encode() + file.read_bytes() + f"\r\n--{mark}--".encode(), (302,)
        )

    def close(self):
        if self._line:
            self._line.close()
        self._line = None

    def _ask(self, method, path, headers, body, expect):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers |= {"Host": f"127.0.0.1:{self.port}", "Accept-Encoding": "gzip", "Cookie": cookies}
        reply = self._exchange(method, path, headers, body)
        for name, value in reply.headers:
            if name == "set-cookie":
                self.cookies.update([value.partition(";")[0].split("=", 1)])
        if reply.status not in expect:
            raise WrongAnswer(f"{method} {path} gave {reply.status}: {reply.text[:200]}")
        return reply

    def _exchange(self, method, path, headers, body):
        headers |= {"Content-Length": len(body)} if body else {}
        lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
        message = "\r\n".join([*lines, "", ""]).encode() + body
        if time.monotonic() - self._used > IDLE:
            self.close()
        began, self._used = time.perf_counter(), time.monotonic()
        try:
            return self._send(message, began)
        except OSError:
            self.close()
            raise

    def _send(self, message, began):
        if self._line is None:
            with socket.create_connection(("127.0.0.1", self.port), timeout=PATIENCE) as line:
                line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._line = line.makefile("rwb")
        self._line.write(message)
        self._line.flush()
        if not (head := list(iter(lambda: self._line.readline().rstrip(), b""))):
            raise ConnectionError("The server closed the connection.")
        fields = dict(line.lower().split(b": ", 1) for line in head[1:])
        if b"transfer-encoding" in fields:
            body = b"".join(iter(self._chunk, b""))
        else:
            body = self._line.read(int(fields.get(b"content-length", 0)))
        seconds = time.perf_counter() - began
        if fields.get(b"connection") == b"close":
            self.close()
        pairs = [line.decode().split(": ", 1) for line in head[1:]]
        return Reply(
            int(head[0].split()[1]), [(name.lower(), its.strip()) for name, its in pairs], body, seconds
        )

    def _chunk(self):
        return self._line.read(int(self._line.readline(), 16) + 2)[:-2]
