"""A form says what it saw, so that saving it never overwrites a change that its sender has not seen."""

from collections.abc import Mapping

from games.features.common.services.base import Refused

#: What a page showed, in its reader's words: {"The hand": "Ann called and made it."}.
Shown = Mapping[str, str]


class ChangedMeanwhile(Refused):
    """Gives both versions of whatever changed. `now` is what the form must say it saw to be saved."""

    def __init__(self, saw: Shown, now: Shown, labels: list[str]) -> None:
        changes = [
            f"{label} was {_quoted(saw[label])}, and is now {_quoted(now[label])}." for label in labels
        ]
        super().__init__(
            f"Nothing was saved, because someone made a change while this page was open. {' '.join(changes)} "
            "If your answers are still right, save again."
        )
        self.now = now


def _quoted(text: str) -> str:
    return f"“{text.removesuffix('.')}”" if text else "empty"


def check_unchanged(saw: Shown | None, now: Shown, wanted: Shown | None = None) -> None:
    """Refuse if something has changed since the sender saw it. Call it under the lock that the write holds.

    `wanted` is how things will be after the write. What is already so is no conflict, so a form can be sent
    twice. A sender that says nothing of what it saw, such as a program, is not checked.
    """
    saw, wanted = saw or {}, wanted or {}
    labels = [label for label in now if label in saw and now[label] not in (saw[label], wanted.get(label))]
    if labels:
        raise ChangedMeanwhile(saw, now, labels)
