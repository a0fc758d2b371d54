"""Reading a job's file, which is stored in gzip form. No cursor stays open between its pieces."""

import zlib
from collections.abc import Iterator

from django.db.models import QuerySet, Sum
from django.db.models.functions import Length

from games.models import Job, JobPiece

#: Tells zlib to use the gzip format.
GZIP = 16 + zlib.MAX_WBITS
PIECE_BYTES = 256 * 1024


def _pieces(job: Job) -> QuerySet[JobPiece]:
    return job.pieces.filter(attempt=job.attempts).order_by("pk")


def packed_size(job: Job) -> int:
    return _pieces(job).aggregate(size=Sum(Length("content")))["size"] or 0


def packed(job: Job) -> Iterator[bytes]:
    """This stops short if the job is deleted meanwhile."""
    last = 0
    while piece := _pieces(job).filter(pk__gt=last).first():
        last = piece.pk
        yield bytes(piece.content)


def unpacked(job: Job) -> Iterator[bytes]:
    unpacker = zlib.decompressobj(GZIP)
    for rest in packed(job):
        while piece := unpacker.decompress(rest, PIECE_BYTES):
            rest = unpacker.unconsumed_tail
            yield piece
