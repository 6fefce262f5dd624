"""One's own games: all of them, in order, and told of when they change."""

import random

import msgspec
from pytest_twisted import ensureDeferred

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.listings import RulesetDeclaration
from frivolity.store.database import StoreError
from frivolity.store.seats import SeatRow, Seats
from tests.wire.guest import until


@ensureDeferred
async def test_a_thousand_games_at_two_parlors_are_all_reached_in_order(website):
    site = await website(also="rps", messages_per_second=10_000)
    tab, chance = await site.tab(), random.Random(1)
    me, parlors = tab.me["account"], [jids.bare(it.jid) for it in site.host.supervisor.parlors]
    rows = [
        SeatRow(
            f"t{n}",
            me,
            chance.choice(parlors),
            "x",
            "active",
            False,
            chance.random() < 0.3,
            60.0 * n,
            [me],
        )
        for n in range(10, 1010)
    ]
    await site.host.store.run(lambda store: [store.seats.replace(it.table_id, [it]) for it in rows])

    listed, after = [], 0
    while after is not None:
        page = await tab.ok("my_games", after=after)
        assert (page["total"], page["is_complete"]) == (1000, True)
        listed += [each["id"] for each in page["items"]]
        after = page["next"]
    assert listed == [it.table_id for it in sorted(rows, key=lambda it: not it.waited_for)]
    for each in [await site.tab(tab.cookie) for _ in range(10)]:
        assert await each.ok("games_at_stake") == 1000


@ensureDeferred
async def test_a_store_that_fails_does_not_read_as_no_games(website, monkeypatch):
    def fail(*_):
        raise StoreError("the disk is away")

    tab = await (await website()).seated()
    monkeypatch.setattr(Seats, "states", fail)
    assert not (await tab.ok("my_games"))["is_complete"]
    assert await tab.ok("games_at_stake") is None


@ensureDeferred
async def test_starts_turns_and_endings_reach_listeners_and_only_the_players_pages(website):
    site, heard = await website(), []
    site.app.parlors.directory.on_table_change.append(lambda parlor, change: heard.append(change))
    x, o = await site.playing()
    game_id = await until(lambda: next((it.started for it in heard if it.started), None))
    at_home, bystander = await site.tab(o.cookie), await site.tab()
    assert not (await at_home.items("my_games"))[0]["your_turn"]
    await bystander.ok("my_games")

    await x.move("mark", 4)
    assert (await until(lambda: at_home.latest("changed")))["topic"] == "games"
    assert [it.account for it in heard[-1].seats if it.your_turn] == [o.me["account"]]
    assert (await at_home.items("my_games"))[0]["your_turn"]
    await o.ok("leave_table", table=x.table, how="resign")
    await until(lambda: any(it.ended == game_id for it in heard))
    assert not bystander.latest("changed")


def test_the_site_drops_nothing_of_a_rulesets_declaration():
    declared = load_ruleset("chess").declaration()
    assert msgspec.convert(declared, RulesetDeclaration) == declared
