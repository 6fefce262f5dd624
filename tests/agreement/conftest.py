"""Our games against independent sources. `make test-agreement` sets `AGREEMENT=full`."""

import os

import pytest


@pytest.fixture
def is_full():
    return os.environ.get("AGREEMENT") == "full"


@pytest.fixture
def games(is_full):
    """The seeds of the random games."""
    return range(1000 if is_full else 8)
