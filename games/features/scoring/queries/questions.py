"""Reading games' open questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from games.models import Question


def open_questions(game_ids: Collection[int]) -> dict[int, list[Question]]:
    """Each game's open questions, oldest first, in one query. With no games it takes none."""
    found: dict[int, list[Question]] = defaultdict(list)
    if not game_ids:
        return found
    for question in Question.objects.filter(game__in=game_ids, answer="").order_by("pk"):
        found[question.game_id or 0].append(question)
    return found


def most_pressing(questions: Iterable[Question]) -> Question | None:
    return min(questions, key=lambda question: Question.Kind.values.index(question.kind), default=None)


def notes_in(questions: Iterable[Question]) -> str:
    """What an organizer is asked to check, a line for each."""
    return "\n".join(question.text for question in questions if question.is_note)
