import pytest
import pytest_twisted

from tests.web.caller import Website


@pytest.fixture
def mode():
    return "component"


@pytest_twisted.async_yield_fixture()
async def website(world):
    """`await website(**web_keys)` starts a host in this process."""
    sites = []

    async def start(game="tictactoe", **web):
        sites.append(await Website.start(world, game, web))
        return sites[-1]

    yield start
    for site in sites:
        site.hang_up()
