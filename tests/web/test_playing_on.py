"""Holidays, rating changes, being elsewhere on the site, and what a finished game keeps."""

from datetime import UTC, datetime

from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from frivolity.site.holidays import DAY, days_left
from frivolity.store.holidays import Holiday
from tests.web.test_challenges import eventually, start, win
from tests.wire.guest import until

LIVE = {"bank": 1800, "increment": 0}


def parlor_of(site):
    (parlor,) = site.host.supervisor.parlors
    return parlor


def test_the_allowance_is_counted_in_whole_days_of_one_year():
    june = datetime(2027, 6, 1, tzinfo=UTC).timestamp()
    taken = [Holiday(june, june + 3 * DAY), Holiday(june + 9 * DAY, june + 10.1 * DAY)]
    assert days_left(taken, june + 20 * DAY) == 25
    assert days_left(taken, june + 220 * DAY) == 30


@ensureDeferred
async def test_a_holiday_moves_the_deadline_of_a_sleeping_game_and_back(website):
    site = await website()
    ann, bob = await site.seated(await site.joined("Ann")), await site.tab()
    await ann.ok("call", method="frivolity.set_terms", args=[{"per_move": DAY}])
    await start(ann.table, ann, bob)
    for tab in ann, bob:
        await tab.ok("look_away")
    referee = parlor_of(site).referees[ann.table]
    await until(lambda: not referee.table.players.present())
    referee._fall_asleep()
    await until(lambda: not parlor_of(site).referees)

    async def days():
        (game,) = await ann.items("my_games")
        return round(game["seconds_left"] / DAY), (await ann.ok("holiday"))["days_left"]

    await ann.ok("take_holiday", days=10)
    assert await days() == (11, 20)
    assert not parlor_of(site).referees
    await ann.ok("end_holiday")
    assert await days() == (1, 29)
    assert "29" in await ann.error("take_holiday", days=30)


@ensureDeferred
async def test_a_holiday_covers_games_that_begin_during_it_even_after_a_restart(website, world):
    site = await website()
    ann, bob = await site.joined("Ann"), await site.joined("Bob")

    async def begin_game(days):
        wishes = {"parlor": site.parlor, "terms": {"per_move": DAY}, "seat": "x"}
        await bob.ok("accept_challenge", table=await ann.ok("challenge", who="Bob", **wishes))

        def have_days(page):
            return [round((it.get("seconds_left") or 0) / DAY) for it in page["items"]] == days

        await eventually(ann, have_days, "my_games")

    await ann.ok("take_holiday", days=10)
    await begin_game([11])
    await site.host.stopService()
    site.host = await world.run_host(site.path)
    ann, bob = await site.tab(ann.cookie), await site.tab(bob.cookie)
    await begin_game([11, 11])


@ensureDeferred
async def test_a_rating_change_is_with_the_result_and_in_the_lists(website):
    site = await website(has_books=True)
    ann, bob, eve = await site.joined("Ann"), await site.joined("Bob"), await site.tab()
    await win(site, ann, bob)
    await win(site, bob, ann, is_hidden=True)
    page = await eventually(
        ann, lambda it: len(it["items"]) == 2, "games_of", account=ann.me["account"]
    )
    hidden, first = page["items"]
    (before, won), (_, lost) = first["ratings"]["x"], first["ratings"]["o"]
    assert lost < before == 1500 < won
    assert [hidden["ratings"][seat][0] for seat in "xo"] == [lost, won]
    assert [each["ratings"] for each in await eve.items("recent_games")] == [first["ratings"]]
    game = {"parlor": site.parlor, "game_id": hidden["game_id"]}
    assert await ann.ok("rating_changes", **game) == hidden["ratings"]
    assert await eve.ok("rating_changes", **game) == {}


@ensureDeferred
async def test_elsewhere_on_the_site_is_no_absence_but_leaving_the_site_is(website):
    site = await website(grace_seconds=0.05)
    x, o = await site.playing(LIVE)
    await x.ok("look_away")
    assert (await until(lambda: x.latest("elsewhere")))["is_due"]
    await deferLater(reactor, 0.4)
    assert o.latest("table")["state"] == "active"
    x.dropConnection()
    await until(lambda: o.latest("table")["state"] == "disrupted")
    (game,) = await (back := await site.tab(x.cookie)).items("my_games")
    assert game["is_absent"] and game["seconds_left"] <= o.latest("table")["settings"]["timeout"]
    await back.ok("table", table=x.table)
    await until(lambda: back.latest("elsewhere") and o.latest("table")["state"] == "active")


@ensureDeferred
async def test_whoever_is_elsewhere_leaves_the_room_when_the_game_ends(website):
    site = await website(grace_seconds=0.05)
    x, o = await site.playing(LIVE)
    await x.ok("look_away")
    await deferLater(reactor, 0.2)
    await o.ok("resign")
    await until(lambda: len(o.latest("table")["people"]) == 1)
    assert not x.latest("elsewhere")["is_playing"]


@ensureDeferred
async def test_a_request_is_marked_in_the_list_of_the_other(website):
    x, o = await (await website()).playing({"per_move": DAY})
    await x.ok("call", method="volity.suspend_game", args=[])
    assert [(await tab.items("my_games"))[0].get("asked") for tab in (x, o)] == [None, "suspension"]


@ensureDeferred
async def test_chat_keeps_its_order_after_a_return_and_outlasts_its_table(website):
    site = await website(grace_seconds=0.05)
    x, o = await site.playing({"per_move": DAY})

    async def say(words):
        await o.ok("say", words=words)
        await until(lambda: o.latest("line").get("line", {}).get("words") == words)

    await say("one")
    await o.ok("call", method="volity.suspend_game", args=[])
    await say("two")
    await x.ok("call", method="frivolity.decline_suspension", args=[])
    await say("three")
    late = await site.tab()
    await late.join(x.table)
    lines = (await until(lambda: late.latest("lines")))["lines"]
    order = [each["news"]["kind"] if "news" in each else each["words"] for each in lines]
    assert order[-5:] == ["one", "suspension_asked", "two", "suspension_declined", "three"]

    await o.ok("resign")
    parlor_of(site).referees[x.table].close("deserted")
    await until(lambda: not parlor_of(site).referees)
    kept = await x.items("last_chat", table=x.table)
    assert [each["words"] for each in kept] == ["one", "two", "three"]
    assert await late.items("last_chat", table=x.table) == []
    await site.host.store.run(lambda store: store.forget_games(float(2**40), 10))
    assert await x.items("last_chat", table=x.table) == []


@ensureDeferred
async def test_a_closed_table_shows_no_chat_to_a_player_who_was_shut_out_of_it(website):
    site = await website()
    x, o = await site.playing(LIVE)
    await o.ok("resign")
    await x.ok("call", method="frivolity.remove_player", args=[o.me["jid"]])
    await x.ok("call", method="frivolity.set_private", args=[True])
    await x.ok("say", words="secret")
    await until(lambda: x.latest("line").get("line", {}).get("words") == "secret")
    await until(lambda: parlor_of(site).referees[x.table].table.access.has_private_chat)
    parlor_of(site).referees[x.table].close("deserted")
    await until(lambda: not parlor_of(site).referees)
    assert await o.items("last_chat", table=x.table) == []


@ensureDeferred
async def test_a_move_is_shown_before_it_is_answered_though_the_view_is_being_fetched(website):
    """A page's next move answers the view that it has by then."""
    site = await website()
    x = next(tab for tab in await site.playing() if tab.latest("table")["seat"] == "x")
    (session,) = site.visitors[x.me["jid"]].sessions().values()
    moving = Deferred.fromCoroutine(session.move(x.latest("table")["number"], ["mark", 4]))
    session.fetch_state()
    assert await moving.addCallback(lambda _: session.view.view["cells"][4]) == "x"
