"""The same requests answered in this process, to count their queries or profile them."""

import re
import time
from contextlib import nullcontext

from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.test import RequestFactory

from tests.benchmarks.browser import Browser, Reply

_TRANSACTION = re.compile("BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE")


class Inside(Browser):
    def __init__(self, cookies=(), profile=None):
        super().__init__(0, cookies)
        self.application, self.profile = get_wsgi_application(), profile or nullcontext()

    def _exchange(self, method, path, headers, body):
        kind = headers.pop("Content-Type", "")
        environ = RequestFactory().generic(method, path, body, kind, headers=headers).environ
        statements, head = [], []

        def note(execute, sql, *rest):
            statements.append(sql)
            return execute(sql, *rest)

        began = time.perf_counter()
        with connection.execute_wrapper(note), self.profile:
            response = self.application(environ, lambda *given: head.extend(given))
            body = b"".join(response)
            response.close()
        return Reply(
            status=int(head[0][:3]),
            headers=[(name.lower(), value.strip()) for name, value in head[1]],
            body=body,
            seconds=time.perf_counter() - began,
            queries=sum(not _TRANSACTION.match(sql) for sql in statements),
        )
