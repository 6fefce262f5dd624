import pytest
import pytest_twisted

from tests.web.caller import Website


@pytest.fixture
def mode():
    return "component"


@pytest_twisted.async_yield_fixture()
async def website(world):
    """`await website(**web_keys)` starts a host in this process. `also` is a second game."""
    sites = []

    async def start(also="", **web):
        site = Website(world, web, also)
        sites.append(site)
        site.host = await world.run_host(site.path)
        return site

    yield start
    for site in sites:
        site.hang_up()
