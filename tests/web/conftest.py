import pytest
import pytest_twisted
from argon2 import PasswordHasher, profiles

from frivolity.site import passwords
from tests.web.caller import Website


@pytest.fixture
def mode():
    return "component"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    cheap = PasswordHasher.from_parameters(profiles.CHEAPEST)
    monkeypatch.setattr(passwords, "PasswordHasher", lambda: cheap)


@pytest_twisted.async_yield_fixture()
async def website(world):
    """`await website(**web_keys)` starts a host in this process. `also` is a second game."""
    sites = []

    async def start(also="", has_books=False, **web):
        site = Website(world, web, also, has_books)
        sites.append(site)
        site.host = await world.run_host(site.path)
        return site

    yield start
    for site in sites:
        site.hang_up()
