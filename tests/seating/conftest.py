import pytest


@pytest.fixture(autouse=True)
def _judge_the_real_search(full_seating):
    """These tests are about how good a chart is."""
