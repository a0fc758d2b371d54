"""What every command of ours shares."""

import os
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, handle_default_options
from django.db import Error as DatabaseFailure
from django.db import connections

from games.features.common.services.base import Refused
from games.features.hosting.services.upgrades import make_ready
from games.rules import IllegalHand


class SiteCommand(BaseCommand):
    """Readies the data folder before `handle`, and ends any failure with one sentence.

    Raise `CommandError` or `Refused` with that sentence. `--traceback` shows where it came from.
    """

    #: False for a command that needs no database, and so must leave no folder behind.
    uses_data = True
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--no-color", "--force-color")
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.uses_data:
                make_ready()
            return super().execute(*args, **options)
        except (Refused, IllegalHand) as refusal:
            raise CommandError(refusal) from refusal
        except DatabaseFailure as failure:
            raise CommandError(f"The database failed: {_first_line(failure)}.") from failure
        except BrokenPipeError:
            raise
        except OSError as failure:
            where = f" ({failure.filename})" if failure.filename else ""
            raise CommandError(f"{failure.strerror or failure}{where}.") from failure

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            options = self.create_parser(argv[0], argv[1]).parse_args(argv[2:])
            handle_default_options(options)
            self.execute(**vars(options))
            sys.stdout.flush()
        except KeyboardInterrupt:
            sys.exit(130)
        except BrokenPipeError:
            # The reader, such as `head`, closed the pipe. Discard the rest, or Python fails again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except Exception as failure:
            if "--traceback" in argv:
                raise
            if isinstance(failure, CommandError):
                self.stderr.write(str(failure).removeprefix("Error: "))
                sys.exit(failure.returncode)
            cause = f"{type(failure).__name__}: {_first_line(failure)}"
            self.stderr.write(f"Something unexpected went wrong ({cause}); --traceback shows where.")
            sys.exit(1)
        finally:
            connections.close_all()


def _first_line(failure: Exception) -> str:
    return str(failure).strip().partition("\n")[0].rstrip(".")
