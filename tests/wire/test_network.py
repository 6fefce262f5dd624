"""Parlors, a bookkeeper and a factory together, through a real server."""

import json
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
import yaml
from pytest_twisted import ensureDeferred
from twisted.internet.defer import fail

from frivolity.cli import main
from frivolity.client.player import Player
from frivolity.config.basics import Account
from frivolity.config.loading import load_config
from frivolity.host.embedded.folder import ServerFolder
from frivolity.host.networks import Networks
from frivolity.parlor import outbox
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.jids import bare, resource
from frivolity.protocol.states import State
from frivolity.store.database import StoreError
from frivolity.store.records import Records
from frivolity.store.tables import Store
from tests.wire.guest import Guest, start_game, until
from tests.wire.world import PASSWORD, free_ports

TICTACTOE = "http://volity.org/games/tictactoe"
RPS = "http://volity.org/games/rps"
WEREWOLF = "http://volity.org/games/werewolf/"
NOTHING_ON_THE_COMPONENT = {"component": None}

one_mode = pytest.mark.parametrize("mode", ["component"])


async def x_wins(x, o):
    for guest, cell in [(x, 0), (o, 3), (x, 1), (o, 4), (x, 2)]:
        await guest.ask("game.mark", cell)
    for guest in (x, o):
        await guest.hear("volity.end_game")


async def substitute(world, leaver):
    """A new guest in this one's seat."""
    seat, guest = leaver.seat, await Guest.join(await world.player(), leaver.room.jid)
    await leaver.ask("volity.stand", leaver.player.jid)
    await guest.ask("volity.sit", guest.player.jid, seat)
    return guest


def printed(capsys, *arguments):
    capsys.readouterr()
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def accounts(*guests):
    return [bare(guest.player.jid) for guest in guests]


class Site:
    """A host with a tic-tac-toe parlor and a bookkeeper."""

    @classmethod
    async def open(cls, world, **parlor_keys):
        site = cls()
        site.keys = {
            "bookkeeper": world.account("books"),
            "parlors": [world.parlor("tictactoe", **parlor_keys)],
        }
        site.host = await world.run_host(world.write_config(**site.keys))
        (site.parlor,) = site.host.supervisor.parlors
        return site

    @property
    def books(self):
        return self.host.supervisor.by_account[bare(self.keys["bookkeeper"]["jid"])]

    def records(self):
        with closing(Store.read_only(self.host.config.state_dir)) as store:
            return list(store.records.search())

    async def bring_back(self):
        await self.host.supervisor.restart(self.books.jid)
        await until(lambda: self.books.link.is_up)


@one_mode
@ensureDeferred
async def test_the_shipped_configuration_records_and_rates_games(world, capsys):
    settings = yaml.safe_load((Path(__file__).parents[2] / "etc/parlors.yaml").read_text())
    del settings["web"]
    port, component_port = free_ports(2)
    settings |= {"state_dir": "var", "embedded": {"port": port, "component_port": component_port}}
    path = world.home / "parlors.yaml"
    path.write_text(yaml.safe_dump(settings))
    host = await world.run_host(path)

    def network(jid):
        ServerFolder(host.config.state_dir).set_password(jid.partition("@")[0], PASSWORD)
        account = Account(jid, PASSWORD, server="embedded")
        return Networks(load_config(path), host.reactor).of(account)

    world.network = network
    x, o = await world.table("tictactoe@localhost/volity", "x", "o")
    for games in (1, 2):
        await start_game(x, o)
        await x_wins(x, o)
        await until(lambda n=games: len(printed(capsys, "records", "-c", path)) == n)

    winner, loser = accounts(x, o)
    record = printed(capsys, "records", "-c", path)[0]
    assert record["seats"] == {"x": [winner], "o": [loser]}
    assert record["winners"] == [["x"], ["o"]]
    # The first win is worth 79. The second is against the same opponent, so it counts for half.
    (ladder,) = printed(capsys, "ratings", "tictactoe", "-c", path)
    assert ladder["entries"] == [
        {"players": [winner], "rating": 1609, "games": 2},
        {"players": [loser], "rating": 1391, "games": 2},
    ]
    assert await x.player.ask(host.config.bookkeeper_jid, "frivolity.get_ladders", TICTACTOE) == [
        ladder
    ]
    page = await x.player.ask(host.config.bookkeeper_jid, "frivolity.get_ladder", TICTACTOE, "open")
    assert [(each["player"], each["rating"]) for each in page["entries"]] == [
        (winner, 1609),
        (loser, 1391),
    ]


@pytest.mark.parametrize("on_component", ["parlors", "services"])
@one_mode
@ensureDeferred
async def test_a_client_that_knows_only_the_bookkeeper_plays_a_recorded_game(world, on_component):
    first, second = (
        ("component", "client") if on_component == "parlors" else ("client", "component")
    )
    links = {"component": {}, "client": NOTHING_ON_THE_COMPONENT}
    books, factory = world.account("books", second), world.account("factory", second)
    parlor = {**world.account("parlor", first), "game": "rps"}
    await world.run_host(
        world.write_config("first", parlors=[parlor], bookkeeper=books["jid"], **links[first])
    )
    await world.run_host(
        world.write_config(
            "second",
            bookkeeper={**books, "rulesets": [{"uri": RPS, "parlors": [parlor["jid"]]}]},
            factories=[{**factory, "game": "rps", "bot_pause": 0}],
            **links[second],
        )
    )
    await (await world.player()).ask(parlor["jid"], "volity.new_table")

    notices = []

    class Newcomer(Player):
        def notify_game_record(self, caller, record_id):
            notices.append((caller, record_id))

    ann, start = await world.player(kind=Newcomer), books["jid"]
    (ruleset,) = await ann.items_of(start, "rulesets")
    (found,) = await ann.items_of(start, f"{ruleset.node}|parlors")
    (referee,) = await ann.items_of(found.jid, "open_tables")
    guest = await Guest.join(ann, (await ann.info_of(referee.jid)).form["table"])
    (maker,) = await ann.ask(start, "volity.get_factories", ruleset.node)
    (rock,) = [each for each in await ann.items_of(maker, "bots") if each.name == "Rock"]
    bot = await guest.ask("volity.add_bot", rock.node, rock.jid)
    await guest.ask("volity.sit", bot, "black")
    await guest.ask("volity.sit", ann.jid, "white")
    await start_game(guest)
    await guest.ask("game.choose_hand", "paper")

    assert await until(lambda: notices) == [(start, "1")]
    (game,) = await ann.ask(start, "frivolity.get_recent_games", ruleset.node)
    assert game["seats"] == {"white": [bare(ann.jid)], "black": [bare(factory["jid"])]}
    assert (game["winners"], game["finished"]) == ([["white"], ["black"]], True)
    (ladder,) = await ann.ask(start, "frivolity.get_ladders", ruleset.node)
    assert (ladder["uri"], ladder["pace"]) == (RPS, "open")
    assert [each["rating"] for each in ladder["entries"]] == [1579, 1421]


@one_mode
@ensureDeferred
async def test_a_hanged_villager_may_leave_and_still_shares_the_win(world):
    books, parlor = world.account("books"), world.parlor("werewolf")
    host = await world.run_host(world.write_config(bookkeeper=books, parlors=[parlor]))
    guests = await world.table(parlor["jid"], *(f"seat{n}" for n in range(1, 6)))
    await start_game(*guests)
    roles = {guest: (await guest.hear("game.reveal", guest.seat, "self"))[2] for guest in guests}
    *villagers, wolf = sorted(guests, key=roles.get)
    hanged, *living = villagers

    for guest in living:
        await guest.ask("game.select", hanged.seat)
    hanged.end()
    await until(lambda: hanged.player.jid not in wolf.room.occupants)
    await wolf.ask("game.select", "pass")
    for guest in living:
        await guest.ask("game.select", wolf.seat)
    await until(lambda: ("volity.end_game",) in wolf.calls)
    assert ("volity.game_activity", "disrupted") not in wolf.calls

    # The four share what the wolf has lost.
    question = books["jid"], "frivolity.get_ladders", WEREWOLF
    with closing(Store.read_only(host.config.state_dir)) as store:
        await until(store.records.ratings.ladders)
    (ladder,) = await wolf.player.ask(*question)
    ratings = {each["players"][0]: each["rating"] for each in ladder["entries"]}
    assert ratings == {**dict.fromkeys(accounts(*villagers), 1524), bare(wolf.player.jid): 1405}


@one_mode
@ensureDeferred
async def test_unfinished_and_unrecorded_games_change_no_rating(world):
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await x.ask("volity.record_games", False)
    await start_game(x, o)
    await x_wins(x, o)

    await x.ask("volity.record_games", True)
    await start_game(x, o)
    await x.ask("volity.suspend_game")
    await x.ask("volity.kill_game", True)
    for guest in (x, o):
        await guest.ask("volity.ready")
    assert [each["finished"] for each in await until(site.records)] == [False]
    assert await x.player.ask(site.books.jid, "frivolity.get_ladders", TICTACTOE) == []


@ensureDeferred
async def test_a_game_outlives_a_restart_of_the_bookkeeper(world):
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await start_game(x, o)
    await site.bring_back()
    await x.ask("volity.suspend_game")
    await o.hear("volity.suspend_game")
    await start_game(x, o)
    await x_wins(x, o)
    assert len(await until(site.records)) == 1
    assert not site.books._store._reader.records.open_record(x.referee)


@one_mode
@ensureDeferred
async def test_a_substitute_who_came_in_during_an_outage_does_not_cost_the_record(world):
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await start_game(x, o)
    site.books.link.stopService()
    await x.ask("volity.suspend_game")
    spare = await substitute(world, o)
    await start_game(x, spare)
    await site.bring_back()
    await x_wins(x, spare)
    (record,) = await until(site.records)
    assert record["seats"]["o"] == accounts(o, spare)


@one_mode
@ensureDeferred
async def test_a_player_who_began_during_an_outage_and_left_does_not_cost_the_record(world):
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    site.books.link.stopService()
    await start_game(x, o)
    await site.bring_back()
    await x.ask("volity.suspend_game")
    spare = await substitute(world, o)
    await start_game(x, spare)
    assert site.books._store._reader.records.open_record(x.referee)
    await x_wins(x, spare)
    (record,) = await until(site.records)
    assert record["seats"]["o"] == accounts(o, spare)


@pytest.mark.parametrize("with_others", [False, True])
@one_mode
@ensureDeferred
async def test_a_late_record_leaves_the_next_game_alone(world, monkeypatch, with_others):
    monkeypatch.setattr(outbox.Outbox, "look_again", lambda self: None)
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await start_game(x, o)
    site.books.link.stopService()
    await x_wins(x, o)
    (late,) = await site.parlor.outbox.waiting()
    await until(lambda: not site.parlor.outbox.is_sending_for(resource(x.referee)))
    await site.bring_back()

    o = await substitute(world, o) if with_others else o
    await start_game(x, o)
    for _ in range(2):
        site.parlor.outbox.send_now(late)
        await until(lambda: not site.parlor.outbox.is_sending_for(resource(x.referee)))
        assert [each["game_id"] for each in site.records()] == [late.subject]

    await x.ask("volity.suspend_game")
    await until(lambda: x.state is o.state is State.SUSPENDED)
    await start_game(x, o)
    await x_wins(x, o)
    await until(lambda: len(site.records()) == 2)
    (rating,) = await x.player.ask(site.books.jid, "frivolity.get_ratings", x.player.jid)
    assert rating["games"] == 2


@one_mode
@ensureDeferred
async def test_an_outage_that_the_bookkeeper_never_saw_costs_no_record(world, monkeypatch):
    site = await Site.open(world)
    site.books.attentive_since = 0
    x, o = await world.table(site.parlor.jid, "x", "o")
    await start_game(x, o)
    await x.ask("volity.suspend_game")
    o = await substitute(world, o)
    with monkeypatch.context() as patch:
        patch.setattr(site.parlor, "call", lambda *_, **__: fail(Fault(Code.NETWORK, "no route")))
        await start_game(x, o)
    await x_wins(x, o)
    (record,) = await until(site.records)
    assert record["seats"]["o"][1:] == accounts(o)


@one_mode
@ensureDeferred
async def test_a_record_waits_out_a_full_disk(world, monkeypatch):
    site = await Site.open(world)
    x, o = await world.table(site.parlor.jid, "x", "o")
    await start_game(x, o)
    with monkeypatch.context() as patch:  # The disk fills between the last move and the record.
        patch.setattr(Records, "add", Mock(side_effect=StoreError("the disk is full")))
        await x_wins(x, o)
        await until(lambda: site.books._problem)
        assert not site.records()
    assert len(await until(site.records)) == 1


@one_mode
@ensureDeferred
async def test_a_hidden_parlor_is_known_even_as_it_drains(world):
    site = await Site.open(world, visible=False)
    x, o = await world.table(site.parlor.jid, "x", "o")
    assert await x.player.ask(site.books.jid, "volity.get_rulesets") == []
    assert await x.player.ask(site.books.jid, "volity.get_parlors", TICTACTOE) == []
    await start_game(x, o)

    successor = world.parlor("tictactoe")
    world.write_config(**site.keys | {"parlors": [successor]})
    await site.host.supervisor.apply(site.host.supervisor.read_changes())
    assert site.parlor.is_draining
    assert await x.player.ask(site.books.jid, "volity.get_parlors", TICTACTOE) == [successor["jid"]]
    await x_wins(x, o)
    await until(site.records)

    x, o = await world.table(successor["jid"], "x", "o")
    await start_game(x, o)
    await x_wins(x, o)
    await until(lambda: len(site.records()) == 2)
