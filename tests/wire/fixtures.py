import pytest
import pytest_twisted

from tests.wire.world import Prosody, World


@pytest.fixture(scope="session")
def prosody(tmp_path_factory):
    server = Prosody(tmp_path_factory.mktemp("prosody"))
    server.start()
    yield server
    server.kill()


@pytest.fixture(params=["client", "component"])
def mode(request):
    """To run in one mode only: `@pytest.mark.parametrize("mode", ["component"])`."""
    return request.param


@pytest_twisted.async_yield_fixture()
async def world(prosody, tmp_path, mode):
    world = World(prosody, tmp_path, mode)
    yield world
    await world.close()


@pytest_twisted.async_yield_fixture()
async def private_world(request, tmp_path, mode):
    """With a server of its own, to kill. An indirect parameter adds options to its chat service."""
    server = Prosody(tmp_path / "server", getattr(request, "param", ""))
    server.start()
    world = World(server, tmp_path, mode)
    yield world
    await world.close()
    server.kill()
