import pytest
import pytest_twisted

from tests.ejabberd.server import Ejabberd
from tests.wire.world import World


@pytest.fixture(scope="session")
def ejabberd(tmp_path_factory):
    server = Ejabberd(tmp_path_factory.mktemp("ejabberd"))
    server.start()
    yield server
    server.kill()


@pytest_twisted.async_yield_fixture()
async def world(ejabberd, tmp_path, mode):
    world = World(ejabberd, tmp_path, mode)
    yield world
    await world.close()
