"""Everything in the database, read without the backup code, for comparing before and after."""

import json

from django.apps import apps

#: Prints `everything()` from another process.
EVERYTHING = "import json; from tests.contents import everything; print(json.dumps(everything()))"


def everything():
    """Each table's rows as text that is the same from SQLite and from PostgreSQL."""
    return {
        model._meta.db_table: [
            json.dumps(row, sort_keys=True, default=_text)
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }


def _text(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
