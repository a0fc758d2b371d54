"""Keeping link tokens out of the log."""

import logging
import re

#: Any long word may be a token and is hidden, except in a traceback's frames and an exception's name.
_CODE_OR_TOKEN = re.compile(r'^  File ".*(?:\n    .*)*|^[\w.]+:|(?P<token>[\w-]{16,})', re.MULTILINE)


class WithoutTokens(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _CODE_OR_TOKEN.sub(lambda found: "***" if found["token"] else found[0], super().format(record))
