import pytest

from tests.host.rig import Rig


@pytest.fixture
def rig(tmp_path):
    """Builds a `Rig`. When the test is over, its host must stop and leave no timer behind."""
    made = []
    yield lambda *args, **keys: made.append(Rig(tmp_path, *args, **keys)) or made[-1]
    for each in made:
        each.host.stopService()
        each.clock.advance(0)
        assert each.clock.getDelayedCalls() == []
