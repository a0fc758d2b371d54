"""Jobs that nobody is doing any more, and jobs that nobody needs any more."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from games.features.common.services.jobs.running import QUEUES, enqueue
from games.models import Club, Job
from games.rules import limits

#: A worker reports every second, so one that has been silent for this long has been killed.
SILENCE = timedelta(seconds=30)
#: Once there is a newer file, the older one is kept only so that downloads of it can end.
_OUTDATED_FOR = timedelta(hours=1)


def queues_with_work() -> set[str]:
    return set(DBTaskResult.objects.ready().values_list("queue_name", flat=True))


def requeue_abandoned(queue: str) -> None:
    """Queue each silent job again. A job that is queued twice is still done only once."""
    silent = Job.objects.filter(
        for_readers=queue == QUEUES[True], state__in=Job.UNFINISHED, seen_at__lt=timezone.now() - SILENCE
    )
    for job in list(silent):
        with transaction.atomic():
            if silent.filter(pk=job.pk).update(state=Job.State.WAITING, seen_at=timezone.now(), done=0):
                enqueue(job)


def forget_jobs(club: Club) -> None:
    """Stop the club's jobs and delete their files, inside the transaction that outdates what they hold."""
    # This also waits for a worker that is storing a piece, and stops it from storing another.
    club.jobs.update(is_stopping=True, title="A job that was stopped")
    club.jobs.filter(Q(undo="") | ~Q(state__in=Job.UNFINISHED)).delete()


def clear_old_jobs() -> None:
    now, kept = timezone.now(), timedelta(hours=limits.JOB_HOURS)
    newer = Job.objects.filter(
        key=OuterRef("key"), pk__gt=OuterRef("pk"), state=Job.State.DONE, seen_at__lt=now - _OUTDATED_FOR
    )
    for job in list(
        Job.objects.exclude(state__in=Job.UNFINISHED).filter(Q(seen_at__lt=now - kept) | Exists(newer))
    ):
        job.delete()
    if (old := DBTaskResult.objects.filter(enqueued_at__lt=now - kept)).exists():
        old.delete()
