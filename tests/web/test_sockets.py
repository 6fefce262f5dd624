"""Who may connect, as whom, and how much they may send."""

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater

from frivolity.web import sockets
from tests.wire.guest import until


@ensureDeferred
async def test_only_our_own_page_may_connect(website):
    site = await website()
    for origin in ("", "null", "https://example.org", f"http://127.0.0.1:{site.port + 1}"):
        refused = await site.tab(origin=origin)
        assert refused.closed_with and not refused.messages, origin
    assert (await site.tab()).me["is_guest"]


@ensureDeferred
async def test_behind_a_proxy(website):
    url = "https://games.example.org"
    site = await website(url=f"{url}:443/", behind_proxy=True, sessions_per_address=1)
    assert not (await site.tab()).messages
    first = await site.tab(origin=url, x_forwarded_for="192.0.2.1")
    assert first.cookie.startswith("__Host-") and "; Secure" in first.cookie
    assert (await site.tab(origin=url, x_forwarded_for="192.0.2.2")).me
    handshake = {
        "host": "games.example.org",
        "upgrade": "websocket",
        "connection": "Upgrade",
        "sec_websocket_version": "13",
        "sec_websocket_key": "A" * 22 + "==",
    }
    assert (await site.fetch("/socket", origin=url, **handshake)).code == 101
    disguised = await site.tab(origin=url, x_forwarded_for="192.0.2.3, 192.0.2.1")
    assert disguised.closed_with == "4000 Too many tabs are open from your address."


@ensureDeferred
async def test_sessions_are_limited_and_given_back(website):
    site = await website(sessions_per_address=1)
    first = await site.tab()
    assert not (await site.tab(x_forwarded_for="192.0.2.1")).messages
    first.sendClose()
    await until(lambda: first.closed_with)
    assert (await site.tab()).me


@ensureDeferred
async def test_the_cookie_keeps_the_address_and_cannot_be_edited(website):
    site = await website()
    first, other = await site.tab(), await site.tab()
    assert "HttpOnly" in first.cookie
    assert first.me["jid"].startswith("guest-") and first.me["jid"] != other.me["jid"]
    assert (await site.tab(first.cookie)).me == first.me
    edited = first.cookie.partition(".")[0] + "." + other.cookie.partition(".")[2]
    assert (await site.tab(edited)).me["jid"] not in (first.me["jid"], other.me["jid"])


@pytest.mark.parametrize(
    "message",
    [b"not json", b"{}", b'["1", "say"]', b"[" * 4000, b'[1, "say", "%s"]' % (b"x" * 20_000)],
    ids=["syntax", "object", "number", "deep", "large"],
)
@ensureDeferred
async def test_a_malformed_message_closes_the_socket(website, message):
    tab = await (await website()).tab()
    tab.sendMessage(message)
    await until(lambda: tab.closed_with)
    assert len(tab.messages) == 1


@ensureDeferred
async def test_the_size_limit_is_only_for_what_a_page_sends(website):
    site = await website(message_bytes=4096)
    talker = await site.seated()
    for _ in range(5):
        await talker.ok("say", words="x" * 1000)
    await until(lambda: sum(each.get("event") == "line" for each in talker.messages) == 5)
    again = await site.tab(talker.cookie)
    assert len((await again.ok("watch_table", table=talker.table))["lines"]) == 5
    again.sendMessage(b'[1, "say", "%s"]' % (b"x" * 5000), fragmentSize=1000)
    await until(lambda: again.closed_with)


@ensureDeferred
async def test_a_tab_that_does_not_read_is_dropped(website):
    site = await website()
    caller = await site.tab()
    caller.transport.pauseProducing()
    visitor = site.visitors[caller.me["jid"]]
    (tab,) = visitor.tabs
    for _ in range(6):
        tab.send("x" * (1 << 20))
    await until(lambda: not visitor.tabs, patience=10)


@ensureDeferred
async def test_a_tab_that_answers_no_ping_is_dropped(website, monkeypatch):
    monkeypatch.setattr(sockets, "BEAT_SECONDS", 0.2)
    site = await website()
    caller = await site.tab()
    other, pings = await site.tab(), []
    caller.onPing = pings.append
    await until(lambda: caller.closed_with, patience=10)
    assert len(pings) == 1 and caller.beats >= sockets.BEATS_TO_PING
    await until(lambda: other.beats > 2 * sockets.BEATS_TO_PING)
    assert not other.closed_with


@ensureDeferred
async def test_a_bad_request_is_told_why(website):
    site = await website()
    tab = await site.tab()
    assert await tab.error("closed") == "There is no such request."
    assert "Expected `str`, got `int` - at `$.name`" in await tab.error("rename", name=5)
    assert await tab.error("say", words="hello") == "This table has closed."
    assert await tab.error("watch_table", table="nowhere") == "This table has closed."
    await site.seated(tab)
    assert "control character" in await tab.error("say", words="\x00")
    assert "control character" in await tab.error("say", words="\ud800")
    assert "32 bits" in await tab.error("call", method="game.mark", args=[2**40])
    assert "not finite" in await tab.error("call", method="game.mark", args=[float("nan")])
    assert "1 to 1000" in await tab.error("say", words="x" * 1001)


@ensureDeferred
async def test_requests_and_new_tables_are_limited_by_address(website):
    site = await website(tables_per_minute=1, messages_per_second=4)
    await site.seated()
    tab = await site.tab()
    assert "Too many new tables" in await tab.error("new_table", parlor=site.parlor)
    replies = [await tab.ask("look_away") for _ in range(41)]
    assert any(each.get("problem", {}).get("code") == "rate_request" for each in replies)


@ensureDeferred
async def test_with_guests_off_a_stranger_can_only_look(website):
    site = await website(guests=False)
    tab = await site.tab()
    assert tab.me is None
    await tab.ok("watch_lobby")
    assert [game["name"] for game in tab.latest("lobby")["games"]] == ["Tic-tac-toe"]
    assert await tab.error("new_table", parlor=site.parlor) == "Sign in first."


@ensureDeferred
async def test_a_tab_that_falls_behind_gets_every_message_whole_and_in_order(website):
    site = await website()
    caller = await site.tab()
    caller.transport.pauseProducing()
    (tab,) = site.visitors[caller.me["jid"]].tabs
    sent = [{"event": "filler", "text": str(number) * 400_000} for number in range(10)]
    for number, message in enumerate(sent):
        tab.send(message)
        await deferLater(reactor, 0.001)
        if number == 7:
            caller.transport.resumeProducing()
    await until(lambda: len(caller.messages) > len(sent))
    assert caller.messages[1:] == sent


@ensureDeferred
async def test_with_guests_off_a_stranger_sees_no_name(website):
    site = await website(guests=False, has_books=True)
    ann = await site.seated(await site.joined("Annabel"))
    await (await site.member("admin")).ok("announce", words="Well done, Annabel")
    stranger = await site.tab()
    for tab in (ann, stranger):
        await tab.ok("watch_lobby")
        await until(
            lambda tab=tab: tab.latest("lobby") and tab.latest("lobby")["games"][0]["tables"]
        )
    assert ann.latest("lobby")["games"][0]["tables"][0]["people"] == ["Annabel"]
    assert (await stranger.items("games"))[0]["tables"][0]["others"] == 1
    for request in (
        ("watch_table", ann.table),
        ("find_players", ""),
        ("player", ann.me["jid"]),
        ("ladder", site.parlor, "live"),
        ("recent_games",),
        ("last_game", ann.table),
        ("invitable",),
    ):
        assert (
            await stranger.error(request[0], **site.fields(request[0], request[1:]))
            == "Sign in first."
        )
    assert "Annabel" not in str(stranger.messages)
    assert "Annabel" not in (await site.post("sign-up", name="Annabe1", password="x" * 8)).text
    assert (await site.sign_in("Annabel", "x" * 8)).text == (
        await site.sign_in("Zed", "x" * 8)
    ).text
