import shutil

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"width": 360, "height": 640}
DESKTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        # A name that is not localhost, so that pages get only what plain http gives a phone in a hall.
        hosts = "MAP euchre.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
        rules = f"--host-resolver-rules={hosts}"
        browser = playwright.chromium.launch(executable_path=path, args=[rules, "--no-proxy-server"])
        yield browser
        browser.close()


@pytest.fixture
def site(live_server):
    return live_server.url.replace("localhost", "euchre.test")


@pytest.fixture
def new_page(browser, site):
    """Opens a page in a browser of its own. The test fails on any script error or CSP breach."""
    contexts, problems = [], []

    def open_page(*, desktop=False, client=None, **options):
        """`client` is a Django test client whose sign-in the page takes over."""
        context = browser.new_context(viewport=DESKTOP if desktop else PHONE, base_url=site, **options)
        context.set_default_timeout(20_000)
        contexts.append(context)
        if client:
            context.add_cookies(
                [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": site}]
            )
        context.on("weberror", lambda error: problems.append(str(error.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and problems.append(line.text)
        )
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
