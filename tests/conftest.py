import gc

import pytest
from twisted.logger import eventAsText, globalLogPublisher

from frivolity.runtime import scheduling

pytest_plugins = ["tests.wire.fixtures", "tests.postgres.fixtures"]


def pytest_configure():
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """The collector need never read the modules and the tests again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def background_failures():
    """Whatever is left here fails the test. One that causes a failure on purpose takes it out."""
    failures = []

    def observe(event):
        if event.get("log_namespace") == scheduling.__name__:
            failures.append(eventAsText(event))

    globalLogPublisher.addObserver(observe)
    yield failures
    globalLogPublisher.removeObserver(observe)
    assert not failures, "\n".join(failures)
