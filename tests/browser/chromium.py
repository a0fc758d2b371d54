"""Finding Chromium."""

import shutil

#: The first is the same engine without the browser's own window, which the others build for every context.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def find_chromium():
    return next(filter(None, map(shutil.which, _NAMES)), None)
