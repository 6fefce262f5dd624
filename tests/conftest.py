pytest_plugins = ["tests.wire.fixtures", "tests.postgres.fixtures"]
