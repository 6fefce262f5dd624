"""The same thing asked of two hosts at once comes to what it would on one."""

from contextlib import contextmanager

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet.defer import ensureDeferred as begin
from twisted.internet.defer import gatherResults

from frivolity.notices.errors import Undelivered
from frivolity.protocol import jids
from frivolity.site import holidays, tokens
from frivolity.site.operations import Caller
from frivolity.site.tournaments import organising
from frivolity.store.notices import Channel
from frivolity.store.postgres.ownership import Ownership
from frivolity.store.postgres.peers import ClusterPeers
from tests.postgres.test_club import LIVE, Club, club, eventually, mode  # noqa: F401
from tests.wire.guest import until
from tests.wire.world import PASSWORD, free_ports

DAY = 86400
CUP = {"name": "Cup", "game": "tictactoe", "format": "swiss", "terms": LIVE}

# ruff: noqa: F811


@contextmanager
def slow_commits():
    """So that each host has read before the other commits, unless a lock keeps them apart."""
    transact = Ownership.transact

    def slowly(ownership, store, work):
        def work_and_wait(store):
            result = work(store)
            ownership.connection.execute("SELECT pg_sleep(0.15)")
            return result

        return transact(ownership, store, work_and_wait)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Ownership, "transact", slowly)
        yield


async def at_once(*requests):
    with slow_commits():
        return await gatherResults([*map(begin, requests)], consumeErrors=True)


async def outcomes(*requests):
    """The sorted codes of requests by socket or by form. That of a success is empty."""

    def code(reply):
        if isinstance(reply, dict):
            return reply.get("problem", {}).get("code", "")
        return "" if reply.code == 200 else reply.problem

    return sorted(map(code, await at_once(*requests)))


async def on_both(club, name):
    tab = await club.lead.joined(name)
    return [tab, await club.other.tab(tab.cookie)]


def command(site, name, /, **fields):
    return site.app.operations.call(name, Caller(is_command=True), fields)


@pytest.mark.parametrize("shard_is_moving", [False, True])
@ensureDeferred
async def test_a_holiday_spends_its_days_once(world, postgres, monkeypatch, shard_is_moving):
    if shard_is_moving:  # Each host then takes the account for its own.
        monkeypatch.setattr(ClusterPeers, "at_one_host", lambda _, name, it: it)
    club = Club(world, postgres)
    club.lead, club.other = await club.add(), await club.add()
    tabs = await on_both(club, "Ann")
    codes = await outcomes(*(each.ask("take_holiday", days=20) for each in tabs))
    assert codes in (["", ""], ["", "holiday_is_changing"])
    assert [(await each.ok("holiday"))["days_left"] for each in tabs] == [10, 10]
    club.lead.hang_up()


@ensureDeferred
async def test_no_clock_stays_stopped_by_a_holiday_that_has_been_given_back(club, monkeypatch):
    async def tell_slowly(feature, account, seconds):
        if seconds:
            is_telling.append(True)
            await until(lambda: has_ended)
        await tell(feature, account, seconds)

    (ann, far), bob = await on_both(club, "Ann"), await club.lead.joined("Bob")
    wishes = {"parlor": jids.bare(club.parlor), "terms": {"per_move": DAY}, "seat": "x"}
    await bob.ok("accept_challenge", table=await ann.ok("challenge", who="Bob", **wishes))
    await eventually(lambda: ann.items("my_games"), lambda it: it and it[0].get("seconds_left"))
    tell, is_telling, has_ended = holidays.Holidays._tell_parlors, [], False
    monkeypatch.setattr(holidays.Holidays, "_tell_parlors", tell_slowly)
    taking = begin(ann.ok("take_holiday", days=10))
    await until(lambda: is_telling)
    has_ended = await far.ask("end_holiday")
    await taking
    (game,) = await ann.items("my_games")
    assert (round(game["seconds_left"] / DAY), (await far.ok("holiday"))["days_left"]) == (11, 20)
    assert has_ended["problem"]["code"] == "holiday_is_changing"


@ensureDeferred
async def test_a_name_a_link_and_the_last_token_are_had_once(club, monkeypatch):
    joining = (it.post("sign-up", name="Zed", password=PASSWORD) for it in club.sites)
    assert await outcomes(*joining) == ["", "name_taken"]

    token = (await command(club.lead, "add_member", name="Bob")).link.partition("#")[2]
    resets = (it.post("reset-password", token=token, password=PASSWORD) for it in club.sites)
    assert await outcomes(*resets) == ["", "link_expired"]

    monkeypatch.setattr(tokens, "MOST_TOKENS", 1)
    tabs = await on_both(club, "Ann")
    assert await outcomes(*(each.ask("make_token") for each in tabs)) == ["", "too_many_tokens"]


@ensureDeferred
async def test_a_challenge_starts_one_game_and_the_last_table_is_had_once(club):
    tabs, bob, parlor = await on_both(club, "Ann"), await club.lead.joined("Bob"), club.parlor
    table = await bob.ok("challenge", parlor=jids.bare(parlor), who="Ann", terms={"per_move": DAY})
    assert "" in await outcomes(*(each.ask("accept_challenge", table=table) for each in tabs))
    games = lambda: club.lead.host.store.read(lambda it: it._run("SELECT 1 FROM games").fetchall())  # noqa: E731
    assert len(await eventually(games, bool)) == 1

    for site in club.sites:
        settings = site.host.supervisor.parlors[0].settings
        object.__setattr__(settings.limits, "tables_per_player", 1)
    opening = (each.ask("new_table", parlor=jids.bare(parlor)) for each in tabs)
    assert await outcomes(*opening) == ["", "limit_tables_per_player"]


@ensureDeferred
async def test_an_organisers_last_event_and_an_entry_are_had_once(club, monkeypatch):
    monkeypatch.setattr(organising, "MOST_OPEN", 1)
    tabs = await on_both(club, "Ann")
    await command(club.lead, "moderate", verb="make_organiser", who="Ann")
    await until(lambda: all(each.me["is_organiser"] for each in tabs))
    creating = (each.ask("create_tournament", **CUP) for each in tabs)
    assert await outcomes(*creating) == ["", "too_many_tournaments"]

    (event,) = await club.lead.host.store.read(lambda it: it.tournaments.open())
    assert await outcomes(*(each.ask("join_tournament", id=event.id) for each in tabs)) == ["", ""]
    journal = await club.lead.host.store.read(lambda it: it.tournaments.journal(event.id))
    assert len(journal) == event.journal_length + 1


@ensureDeferred
async def test_a_choice_of_notices_outlasts_what_the_lead_notes_meanwhile(world, postgres):
    club = Club(world, postgres)
    hooks = f"http://127.0.0.1:{free_ports(1)[0]}"
    club._settings["notices"] = {"webhook_hosts": [hooks]}
    lead, other = await club.add(), await club.add()
    account = (await lead.joined("Ann")).me["account"]
    email, (sender,) = (
        Channel(account, "email", "ann@a.test", True, "t"),
        lead.host._channels.senders,
    )
    channels = lambda: lead.host.store.read(lambda it: it.notices.channels(account))  # noqa: E731

    async def after_a_write(work):
        await until(
            lambda: postgres.execute("SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
        )
        await work

    await lead.host.store.run(lambda it: it.notices.keep(email))
    bounce = sender._note(email, [], Undelivered("no such mailbox", refusal="address"))
    await at_once(other.host._channels.unsubscribe("t"), after_a_write(bounce))
    assert await channels() == {"email": email._replace(is_on=False, trouble="address")}

    removal = command(lead, "moderate", verb="remove", who="Ann")
    choice = other.host._channels.set_webhook(account, f"{hooks}/ann")
    await at_once(removal, after_a_write(choice))
    assert await channels() == {}
    lead.hang_up()


@ensureDeferred
async def test_games_that_end_at_two_hosts_both_count_among_a_players_seats(club):
    def note(site, seat):
        return site.host.store.run(lambda it: it.challenges.note_seat("ann", "p", seat, 0))

    with slow_commits():
        await gatherResults([note(club.lead, "x"), note(club.other, "o")])
    seats = await club.lead.host.store.read(lambda it: it.challenges.recent_seats("ann", "p"))
    assert sorted(seats) == ["o", "x"]
