from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from games import seating
from tests.factories import make_club

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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


@pytest.fixture
def quick_seating(monkeypatch):
    """A short search, for tests of what is done with a chart rather than of how good it is."""
    monkeypatch.setattr(seating, "plan_rotation", partial(seating.plan_rotation, effort=0.03))
