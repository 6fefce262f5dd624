"""Another host's copy of who the site's members are, with no network."""

from contextlib import closing
from types import SimpleNamespace

from twisted.internet.task import Clock

from frivolity.service.guests_and_bans import RemoteGuestsAndBans
from frivolity.store.people import Kind, Person
from frivolity.store.tables import Store


def test_the_copy_follows_a_site_that_has_gone_back_to_a_backup(tmp_path):
    async def ask(site, method, after, timeout):
        changed, reached = club.people.changed_after(after)
        return {
            "people": [[it.account, False, it.banned_until] for it in changed],
            "standings": [],
            "reached": reached,
        }

    clock = Clock()
    site = SimpleNamespace(site_jid="site", is_site_address=lambda jid: True, state_dir=tmp_path)
    asker = SimpleNamespace(link=SimpleNamespace(is_up=True), ask=ask)
    copy = RemoteGuestsAndBans(site, clock, lambda: [asker])
    for name, banned in (("latest", ["ann@site", "bob@site"]), ("backup", ["eve@site"])):
        (tmp_path / name).mkdir()
        with closing(Store.open(tmp_path / name)) as club:
            for account in banned:
                club.people.keep(Person(account, Kind.MEMBER, banned_until=2**40))
            copy.wake() if copy.running else copy.startService()
            clock.advance(0)
            assert not clock.getDelayedCalls()
    assert copy.bans.has("eve@site") and not copy.bans.has("ann@site")
    assert copy.is_guest("ann@site")

    restarted = RemoteGuestsAndBans(site, clock, list)
    assert restarted.bans.has("eve@site") and not restarted.bans.has("ann@site")
