from twisted.internet.task import Clock

from frivolity.config.basics import Account
from frivolity.protocol.listings import News
from frivolity.site.directory import Directory

PARLOR = "parlor@test"


def heard():
    clock = Clock()
    directory = Directory({}, {}, clock)
    directory.hear(PARLOR, News(is_fresh=True))
    return directory, clock


def test_a_parlor_is_given_up_after_five_seconds_of_silence():
    directory, clock = heard()
    clock.pump([1] * 4)
    assert not directory.silent
    clock.advance(1)
    assert directory.silent == {PARLOR} and not directory.hear(PARLOR, News(is_fresh=False))


def test_a_stall_of_the_sites_own_host_closes_no_parlor():
    directory, clock = heard()
    clock.advance(60)
    assert not directory.silent and directory.hear(PARLOR, News(is_fresh=False))


def test_a_resting_parlor_needs_no_heartbeat_until_its_link_goes_down():
    clock, links = Clock(), {f"{PARLOR}/volity"}
    directory = Directory({PARLOR: Account(f"{PARLOR}/volity")}, {}, clock, links=links)
    directory.startService()
    directory.hear(PARLOR, News(is_fresh=True, is_resting=True))
    clock.pump([1] * 60)
    assert not directory.silent and not clock.getDelayedCalls()
    links.clear()
    directory.review_links()
    clock.pump([1] * 5)
    assert directory.silent == {PARLOR}
