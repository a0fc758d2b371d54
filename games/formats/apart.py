"""Seating in a process of its own, so that the search leaves the caller's interpreter free."""

import pickle
import subprocess
import sys
from pathlib import Path

from games import formats, seating
from games.formats import Proposal, SeatingRequest


def seat_apart(request: SeatingRequest) -> Proposal:
    """Gives and raises what the format's own `seat` would."""
    search = subprocess.run(
        [sys.executable, "-m", __name__],
        input=pickle.dumps(request),
        stdout=subprocess.PIPE,
        cwd=Path(__file__).parents[2],
        check=True,
    )
    answer: Proposal | seating.SeatingError = pickle.loads(search.stdout)
    if isinstance(answer, seating.SeatingError):
        raise answer
    return answer


def _answer(request: SeatingRequest) -> Proposal | seating.SeatingError:
    try:
        return formats.named(request.format).seat(request)
    except seating.SeatingError as error:
        return error


if __name__ == "__main__":
    pickle.dump(_answer(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
