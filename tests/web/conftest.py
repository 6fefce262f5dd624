import pytest
import pytest_twisted
from argon2 import PasswordHasher, profiles

from frivolity.protocol import jids
from frivolity.site import passwords
from tests.web.caller import Website
from tests.wire.guest import until


@pytest.fixture
def mode():
    return "component"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr(passwords, "PasswordHasher", lambda: cheap)


@pytest_twisted.async_yield_fixture()
async def website(world):
    """`await website(**web_keys)` starts a host in this process. `also` is a second game.

    It waits until the site has heard each of the host's parlors, unless `at_once`.
    """
    sites = []

    async def start(also="", has_books=False, at_once=False, **web):
        site = Website(world, web, also, has_books)
        sites.append(site)
        site.host = await world.run_host(site.path)
        own = {jids.bare(each.jid) for each in site.host.supervisor.parlors}
        await until(lambda: at_once or own <= site.app.parlors.directory._in_step)
        return site

    yield start
    for site in sites:
        site.hang_up()
