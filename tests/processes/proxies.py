"""What the tests of Caddy and nginx share."""

import re
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from tests.processes.programs import ROOT


def documented(language, changes):
    """The first block of this language in docs/hosting.md, with each of these texts replaced."""
    block = re.search(f"```{language}\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.S)[1]
    for old, new in changes.items():
        assert old in block
        block = block.replace(old, new)
    return block


def submit(front, path, fields, **headers):
    """Fetch a form and post it, as a browser would."""
    page = front.ask(path)
    cookie = SimpleCookie(page.headers["Set-Cookie"])["csrftoken"]
    assert cookie["secure"]
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    sent = {
        "Origin": f"https://127.0.0.1:{front.port}",
        "Referer": f"https://127.0.0.1:{front.port}{path}",
        "Cookie": f"csrftoken={cookie.value}",
        "Content-Type": "application/x-www-form-urlencoded",
    }
    return front.ask(path, body=urlencode({**fields, "csrfmiddlewaretoken": token}), headers=sent | headers)
