"""The parts that need no server."""

from contextlib import closing

import pytest
from twisted.internet.task import Clock

from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.config.web import WebSettings
from frivolity.protocol.problems import Problem
from frivolity.site import names
from frivolity.site.operations import Address, Limits, Rate
from frivolity.store.guests import GuestNames
from frivolity.store.stores import FileStores
from frivolity.store.tables import Store
from frivolity.web import origins
from frivolity.web.cookies import Cookies


def test_a_limit_is_for_each_key_and_each_period():
    clock = Clock()
    limits = Limits(clock, WebSettings(tables_per_minute=1))
    limits.spend(Rate.NEW_TABLE, Address("a"))
    limits.spend(Rate.NEW_TABLE, Address("b"))
    clock.advance(59)
    with pytest.raises(Problem, match="Too many new tables"):
        limits.spend(Rate.NEW_TABLE, Address("a"))
    clock.advance(1)
    limits.spend(Rate.NEW_TABLE, Address("a"))


def test_names_last_and_the_least_recently_used_go(tmp_path):
    with closing(Store.open(tmp_path)) as store:
        for jid, name in [("a", "Ann"), ("b", "Bob"), ("a", "Anna'); --"), ("c", "Cy")]:
            GuestNames(store._database, most=2).keep(jid, name)
    with closing(Store.open(tmp_path)) as store:
        assert store.guests.all() == {"a": "Anna'); --", "c": "Cy"}


def test_seats_with_one_name_are_numbered():
    given = {"a": "Bot", "b": "Ann", "c": "Bot", "d": "Bot 2"}
    assert names.told_apart(given) == {"a": "Bot 1", "b": "Ann", "c": "Bot 3", "d": "Bot 2"}


@pytest.mark.parametrize(
    ("peer", "counted_as"),
    [
        ("192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
    ],
)
def test_what_counts_as_one_address(peer, counted_as):
    assert origins.address(WebSettings(), peer, "198.51.100.1") == counted_as


def test_a_name_that_is_merely_pointed_at_us_is_not_ours():
    assert origins.is_our_page(WebSettings(), "http://localhost:8080", "localhost:8080")
    assert origins.is_our_page(WebSettings(), "http://[::1]:8080", "[::1]:8080")
    assert not origins.is_our_page(WebSettings(), "http://example.org:8080", "example.org:8080")


def test_the_cookie_key_is_private_and_outlasts_the_host(tmp_path):
    def cookies():
        with closing(FileStores(tmp_path, "power", reactor=None)) as stores:
            return Cookies(WebSettings(), stores.cookie_key())

    cookie = cookies().guest_cookie("abc").partition(";")[0]
    assert cookies().guest_id(f'other="a b; {cookie}', lambda _: False) == "abc"
    assert (tmp_path / "web" / "cookie.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("url", ["games.example.org", "https://example.org/games", "http://["])
def test_the_url_must_be_an_origin(tmp_path, url):
    path = tmp_path / "host.yaml"
    path.write_text(f"server: embedded\nweb: {{url: '{url}'}}\n")
    with pytest.raises(ConfigError, match=r"web\.url"):
        load_config(path)


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://Spiele.Straße.example:443/", "https://spiele.xn--strae-oqa.example"),
        ("http://bücher.example:8080", "http://xn--bcher-kva.example:8080"),
        ("http://[::1]:80", "http://[::1]"),
    ],
)
def test_the_url_is_spelled_as_a_browser_spells_its_origin(tmp_path, url, origin):
    path = tmp_path / "host.yaml"
    parlors = "parlors: [{jid: rps@localhost, game: rps}]"
    path.write_text(
        f"server: embedded\n{parlors}\nweb: {{behind_proxy: true, url: '{url}'}}\n", "utf-8"
    )
    assert load_config(path).web.url == origin
