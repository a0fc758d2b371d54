import datetime

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from games.features.common.queries.plain_sql import Select
from games.features.common.services.links import link_for, revoke
from games.models import Entrant, Game, Hand, Link, Player, Round, Seat, SignIn, Stage
from tests.factories import make_club
from tests.world import build_world

pytestmark = pytest.mark.django_db

READS = {
    Link: ("club", "season", "team", "user", "parent", "event", "event__club", "game", "game__round"),
    Game: ("round", "event"),
    Round: ("stage",),
    Seat: ("player", "player__merged_into"),
    SignIn: ("user",),
    Stage: (),
    Hand: (),
    Entrant: (),
}


def stored(row, paths=()):
    """Every value with its type, of the row and of those that it points at."""
    found = [row and [repr(getattr(row, one.attname)) for one in row._meta.concrete_fields]]
    for path in paths:
        other = row
        for name in path.split("__"):
            other = other and getattr(other, name)
        found += stored(other)
    return found


def test_rows_are_read_as_the_orm_reads_them():
    build_world()
    SignIn.objects.create(user=User.objects.first())
    seated = Seat.objects.filter(player__club__isnull=False).first().player
    kept = Player.objects.create(club=seated.club, name="Zoë", note="senior", retired=True)
    Player.objects.filter(pk=seated.pk).update(merged_into=kept)
    for model, paths in READS.items():
        with transaction.atomic():
            read = Select(model, *paths).where("own.id > %s ORDER BY own.id", 0, lock=True)
        expected = model._base_manager.select_related(*paths).order_by("pk")
        assert read
        assert [stored(row, paths) for row in read] == [stored(row, paths) for row in expected]


def test_a_row_and_what_it_points_at_take_one_query(django_assert_num_queries):
    club = make_club()
    link = link_for(Link.Scope.MEMBERS, club=club)
    with django_assert_num_queries(1):
        found = Select(Link, "club", "game", "game__event").first("own.token = %s", link.token)
        assert (found.club.name, found.game) == (club.name, None)


def test_a_link_is_used_again_only_while_it_is_valid():
    club = make_club()
    first = link_for(Link.Scope.MEMBERS, club=club)
    assert link_for(Link.Scope.MEMBERS, club_id=club.pk, event=None) == first
    revoke(first)
    second = link_for(Link.Scope.MEMBERS, club=club)
    Link.objects.filter(pk=second.pk).update(expires_at=timezone.now() - datetime.timedelta(seconds=1))
    assert link_for(Link.Scope.MEMBERS, club=club) not in (first, second)
