"""What many views share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

from games.rules import IllegalHand
from games.services.base import Refused


@contextmanager
def refusals(to: BaseForm | HttpRequest) -> Iterator[None]:
    """On a refusal, leave the block and show why: on the form or, given the request, the next page."""
    try:
        yield
    except (Refused, IllegalHand) as refusal:
        if isinstance(to, BaseForm):
            to.add_error(None, str(refusal))
        else:
            messages.error(to, str(refusal))
