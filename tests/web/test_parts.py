"""The parts that need no server."""

import pytest
from twisted.internet.task import Clock

from frivolity.config.loading import load_config
from frivolity.config.schema import ConfigError
from frivolity.config.web import WebSettings
from frivolity.web import names
from frivolity.web.door import Door
from frivolity.web.limits import Denied, Quota


def test_a_quota_is_for_each_key_and_each_period():
    clock = Clock()
    quota = Quota(clock, 1, 60, "things")
    quota.spend("a")
    quota.spend("b")
    clock.advance(59)
    with pytest.raises(Denied, match="Too many things"):
        quota.spend("a")
    clock.advance(1)
    quota.spend("a")


def test_names_last_and_the_least_recently_used_go(tmp_path):
    store = names.Names(tmp_path, most=2)
    default = store.of("b")
    for jid, name in [("a", "Ann"), ("b", "Bob"), ("a", "Anna'); --"), ("c", "Cy")]:
        store.keep(jid, name)
    store.close()
    store = names.Names(tmp_path)
    assert [store.of(jid) for jid in "abc"] == ["Anna'); --", default, "Cy"]
    store.close()


@pytest.mark.parametrize("name", ["", "  ", "x" * 25, "a\u202eb", "\u200d", "a\x7f", "\ud800"])
def test_a_name_must_be_short_and_visible(name):
    with pytest.raises(Denied):
        names.checked(name)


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
def test_what_counts_as_one_address(tmp_path, peer, counted_as):
    assert Door(WebSettings(), tmp_path).address(peer, "198.51.100.1") == counted_as


def test_a_name_that_is_merely_pointed_at_us_is_not_ours(tmp_path):
    door = Door(WebSettings(), tmp_path)
    assert door.is_our_page("http://localhost:8080", "localhost:8080")
    assert door.is_our_page("http://[::1]:8080", "[::1]:8080")
    assert not door.is_our_page("http://example.org:8080", "example.org:8080")


def test_the_cookie_key_is_private_and_outlasts_the_host(tmp_path):
    cookie = Door(WebSettings(), tmp_path).guest_cookie("abc").partition(";")[0]
    assert Door(WebSettings(), tmp_path).guest_id(f'other="a b; {cookie}') == "abc"
    assert (tmp_path / "web" / "cookie.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("url", ["games.example.org", "https://example.org/games", "http://["])
def test_the_url_must_be_an_origin(tmp_path, url):
    path = tmp_path / "host.yaml"
    path.write_text(f"server: embedded\nweb: {{url: '{url}'}}\n")
    with pytest.raises(ConfigError, match=r"web\.url"):
        load_config(path)
