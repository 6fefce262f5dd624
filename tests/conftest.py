import gc

pytest_plugins = ["tests.wire.fixtures", "tests.postgres.fixtures"]


def pytest_configure():
    gc.set_threshold(50_000)


def pytest_collection_finish():
    """The collector need never read the modules and the tests again."""
    gc.freeze()
