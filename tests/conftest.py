pytest_plugins = ["tests.wire.fixtures"]
