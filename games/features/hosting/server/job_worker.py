"""The process that does the jobs of one queue, and ends when there are none left. `serve` starts it."""

import os
import signal
import sys
import threading

import django
from django.conf import settings
from django.core.management import call_command


def main(queue: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, loading a library would hang while a thread was reading standard input itself.
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_serve, args=[lifeline], daemon=True).start()
    django.setup()
    settings.HAS_WORKER = True
    call_command(
        "db_worker", queue_name=queue, batch=True, startup_delay=False, verbosity=0, skip_checks=True
    )


def _end_with_serve(lifeline: int) -> None:
    """The pipe closes when `serve` stops or is killed. A job that is cut short is tried again later."""
    os.read(lifeline, 1)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1])
