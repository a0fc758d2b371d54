import gc
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from django.db import connection
from hypothesis import HealthCheck, settings

from games.seating import rotation
from tests.empty_database import copy_empty_database
from tests.factories import make_club
from tests.world import routes

pytest_plugins = ["tests.steady"]
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# Python looks for garbage after every 700 new objects, and Django makes that many for one form.
gc.set_threshold(50_000)

#: Plain `pytest` leaves these out. They run whenever a path is named, as in `pytest tests`.
SLOW = ("tests/browser/", "tests/processes/", "tests/whole_site/test_bad_input.py")

_FULL_SEARCH = {name: getattr(rotation, name) for name in ("STEPS_PER_SEAT", "MAX_STEPS")}


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_keepdb, django_db_modify_db_settings):
    """On SQLite, Django is given a database that is already migrated, and told to keep it."""
    if connection.vendor != "sqlite":
        return django_db_keepdb
    copy_empty_database(connection.settings_dict["TEST"]["NAME"])
    return True


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data in ../shared/data is absent")
    return folder


@pytest.fixture
def club():
    return make_club()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")
    parser.addoption(
        "--routes",
        default="",
        help='run only the sweeps over routes, for those named: --routes "desk,season-*"',
    )


def pytest_itemcollected(item):
    if item.nodeid.startswith(SLOW):
        item.add_marker(pytest.mark.slow)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--routes"):
        _keep_only(lambda item: item.get_closest_marker("by_route"), config, items)
    elif config.args_source == config.ArgsSource.TESTPATHS:
        _keep_only(lambda item: not item.get_closest_marker("slow"), config, items)


def pytest_collection_finish():
    # What is loaded by now stays to the end, so the garbage collector needn't scan it again and again.
    gc.freeze()


def _keep_only(is_wanted, config, items):
    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


@pytest.fixture(scope="session")
def chosen_routes(pytestconfig):
    """The names of the routes that `--routes` asks for. Without that option there are none."""
    chosen = set()
    for pattern in pytestconfig.getoption("--routes").replace(",", " ").split():
        found = {name for name, _, _ in routes() if fnmatchcase(name, pattern)}
        if not found:
            pytest.fail(f"--routes: no route is called “{pattern}”.", pytrace=False)
        chosen |= found
    return chosen


def _refuse_skip(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return _refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return _refuse_skip((yield), collector.config)


@pytest.fixture(scope="session", autouse=True)
def quick_seating():
    """A short search, since most tests are about what is done with a chart and not how good it is."""
    with pytest.MonkeyPatch.context() as patch:
        for name, steps in _FULL_SEARCH.items():
            patch.setattr(rotation, name, steps * 0.03)
        yield


@pytest.fixture
def full_seating(monkeypatch):
    """The search that users get."""
    for name, steps in _FULL_SEARCH.items():
        monkeypatch.setattr(rotation, name, steps)
