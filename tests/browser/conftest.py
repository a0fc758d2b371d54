import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from games.features.scoring.views.scorer import scorer_files
from tests.browser.chromium import find_chromium
from tests.browser.waiting import BUSY, requests_finished, wait_while_busy

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 800}
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    path = find_chromium()
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        playwright.selectors.register("busy", BUSY, content_script=True)
        # A name that is not localhost, so that pages get only what plain http gives a phone in a hall.
        hosts = "MAP euchre.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        rules = f"--host-resolver-rules={hosts}"
        browser = playwright.chromium.launch(executable_path=path, args=[rules, "--no-proxy-server"])
        yield browser
        browser.close()


@pytest.fixture(autouse=True)
def clock(request):
    """A phone compares the server's times with its own. The sweep only looks, so it keeps the fixed date."""
    if not request.node.get_closest_marker("sweep"):
        request.getfixturevalue("real_clock")


@pytest.fixture
def site(live_server, transactional_db):
    with requests_finished(live_server):
        yield live_server.url.replace("localhost", "euchre.test")


@pytest.fixture
def new_page(browser, site):
    """Opens a page in a browser of its own. The test fails on any script error or CSP breach."""
    contexts, problems = [], []

    def open_page(*, desktop=False, client=None, **options):
        """`client` is a Django test client whose sign-in the page takes over."""
        context = browser.new_context(viewport=DESKTOP if desktop else PHONE, base_url=site, **options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        if client:
            context.add_cookies(
                [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": site}]
            )
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and problems.append(line.text)
        )
        page = context.new_page()
        wait_while_busy(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture
def publish(tmp_path):
    """Puts a club's scorer on a plain file server, in a folder, and gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def write(*args):
            for name, content in scorer_files(*args):
                path = tmp_path / "any" / "score" / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            return f"http://localhost:{server.server_port}/any/score/"

        yield write
        server.shutdown()
