"""These tests share one world, in a transaction that is rolled back after the last of them."""

from unittest.mock import patch

import pytest
from django.db import transaction
from django.test import modify_settings

from tests.whole_site.forms import gather_forms
from tests.whole_site.visits import Site, forget_cached


@pytest.fixture(scope="package")
def built(chosen_routes, django_db_setup, django_db_blocker):
    noting = modify_settings(MIDDLEWARE={"append": "tests.whole_site.visits.NoteReachingAView"})
    # Each press of "Download as a website" would draw every page again. `test_website.py` does that once.
    one_page = patch(
        "games.features.files.views.website.download.club_files", return_value={"index.html": b""}
    )
    with noting, one_page, django_db_blocker.unblock(), transaction.atomic():
        yield Site(chosen_routes)
        transaction.set_rollback(True)
    forget_cached()


@pytest.fixture
def site(built, db):
    forget_cached()
    return built


@pytest.fixture(scope="package")
def forms(built):
    return gather_forms(built)
