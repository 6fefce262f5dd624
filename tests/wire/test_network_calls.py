"""The bookkeeper's calls, as another program's parlor and its players make them."""

from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
import pytest_twisted
from pytest_twisted import ensureDeferred

from frivolity.bookkeeper import recorder
from frivolity.client.player import Player
from frivolity.config.bookkeeper import GAMUT
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.jids import bare
from frivolity.xmpp.disco import Info, Item
from frivolity.xmpp.rpc import Bare
from tests.bookkeeper.samples import GAME, record
from tests.wire.guest import until

pytestmark = pytest.mark.parametrize("mode", ["component"])

RPS = "http://volity.org/games/rps"
OLD_UI, NEW_UI = "https://example.org/old.zip", "https://example.org/new.zip"
LOBBY = "lobby@rooms.example.org"


class Client(Player):
    """Gives whatever answer the test has set."""

    def __init__(self, jid, network):
        super().__init__(jid, network)
        self.consent, self.state, self.calls = Bare(True), "setup", []

    def on_call(self, request):
        self.calls.append((request.method, *request.args))
        if self.consent is not None:
            request.answer(self.consent)

    def info(self, node):
        return Info("referee", form={"state": self.state})


@pytest_twisted.async_fixture()
async def net(world):
    parlor = await world.player("foreign")
    net = SimpleNamespace(parlor=parlor, own=world.parlor("rps"), account=world.account("books"))
    net.referee = await world.player(f"{bare(parlor.jid)}/table", Client)
    net.ann, net.bob, net.cy = [await world.player(name, Client) for name in ("ann", "bob", "cy")]
    entry = {
        "uri": GAME,
        "name": "Game",
        "parlors": [parlor.jid, {"jid": "old@example.org", "version": "1.2"}],
        "factories": ["bots@example.org"],
        "lobbies": [LOBBY],
        "uis": [
            {"url": OLD_UI, "ruleset_version": "1.0", "languages": ["en", "de"]},
            {"url": NEW_UI, "name": "New", "ruleset_version": "2-", "ecmascript_api": "3.1"},
        ],
    }
    net.settings = {**net.account, "rulesets": [entry]}
    net.host = await world.run_host(world.write_config(bookkeeper=net.settings, parlors=[net.own]))
    net.jid = net.account["jid"]
    net.books = net.host.supervisor.by_account[bare(net.jid)]
    return net


async def reconfigure(world, net, **keys):
    world.write_config(bookkeeper=net.settings | keys, parlors=[net.own])
    await net.host.supervisor.apply(net.host.supervisor.read_changes())


def ask(net, method, *args, by=None):
    return (by or net.ann).ask(net.jid, method if "." in method else f"volity.{method}", *args)


def prepare(net, is_new, *players):
    jids = [each.jid for each in players]
    return net.parlor.call(net.jid, "volity.prepare_game", net.referee.jid, is_new, jids)


def send(net, *players, by=None, **members):
    """The record of a game that has just ended, with these players in this order."""
    now = datetime.now(UTC).isoformat(timespec="seconds")
    members = {"parlor": bare(net.parlor.jid), "end_time": now, **members}
    game = record(*([[bare(each.jid)]] for each in players), **members)
    return (by or net.referee).call(net.jid, "volity.record_game", game)


def read(net, work):
    return net.books._store.read(lambda store: work(store.records))


def write(net, work):
    return net.books._store.run(lambda store: work(store.records))


def stored(net):
    return read(net, lambda records: list(records.search()))


def open_record(net, referee):
    return read(net, lambda records: records.open_record(referee))


async def fails(code, call):
    with pytest.raises(Fault) as caught:
        await call
    assert caught.value.code == code


@ensureDeferred
async def test_players_are_verified_and_then_told_of_the_record(net):
    net.bob.consent = Bare(["volity.ok"])
    assert await prepare(net, True, net.ann) is True
    assert await prepare(net, False, net.bob) is True
    assert await send(net, net.ann, net.bob) is True
    for player in (net.ann, net.bob):
        await until(lambda player=player: len(player.calls) == 2)
        assert player.calls == [
            ("volity.verify_game", net.referee.jid, 0),
            ("volity.notify_game_record", "1"),
        ]
    assert await prepare(net, False, net.ann) == ["game_record_missing"]


@ensureDeferred
async def test_a_long_resource_does_not_keep_a_player_out_of_the_record(world, net):
    wordy = await world.player(f"wordy@localhost/{'r' * 300}", Client)
    assert await prepare(net, True, net.ann, wordy) is True
    assert await send(net, net.ann, wordy) is True


@ensureDeferred
async def test_a_refused_game_leaves_the_open_record_as_it_was(net, monkeypatch):
    await prepare(net, True, net.ann, net.bob)
    before = await open_record(net, net.referee.jid)
    for consent, reason in [
        (Bare(False), "players_not_authorized"),
        (Fault(607, "who are you?"), "players_not_responding"),
        (None, "players_not_responding"),
    ]:
        monkeypatch.setattr(recorder, "VERIFY_TIMEOUT", 30 if consent else 0.1)
        net.cy.consent = consent
        for is_new in (True, False):
            assert await prepare(net, is_new, net.cy) == [reason, [net.cy.jid]]
    assert await open_record(net, net.referee.jid) == before


@ensureDeferred
async def test_forged_and_malformed_records_are_refused(net):
    ann, bob = net.ann, net.bob
    await fails(607, send(net, ann, bob, by=ann))
    await fails(607, send(net, ann, bob, by=ann, parlor=bare(ann.jid)))
    await fails(607, send(net, ann, bob, parlor=bare(net.own["jid"])))
    await fails(606, send(net, ann, bob, winners=[["s00"], ["s00"]]))
    await fails(605, net.referee.call(net.jid, "volity.record_game", "I won"))
    for caller, referee in [(ann, ann), (ann, net.referee), (net.parlor, ann)]:
        await fails(607, caller.call(net.jid, "volity.prepare_game", referee.jid, True, [bob.jid]))
    await fails(606, prepare(net, True))
    assert not (await stored(net) or bob.calls or await ask(net, "frivolity.get_ladders", GAME))


@ensureDeferred
async def test_a_slow_games_record_is_not_checked_against_an_earlier_games_players(net):
    later = "2100-01-01T00:00:00Z"
    members = {"game_id": "1", "start_time": later, "end_time": later, "terms": {"per_move": 60}}
    await prepare(net, True, net.ann, net.bob)
    assert await send(net, net.ann, net.cy, **members) is True
    assert len(await stored(net)) == 1


@ensureDeferred
async def test_a_record_with_an_unverified_player_is_refused(net):
    later = "2100-01-01T00:00:00Z"
    for members in ({}, {"game_id": "1", "start_time": later, "end_time": later}):
        await prepare(net, True, net.ann, net.bob)
        assert await send(net, net.ann, net.cy, **members) == [
            "player_mismatch",
            [bare(net.cy.jid)],
        ]
        assert await prepare(net, False, net.ann) == ["game_record_missing"]
    assert not await stored(net)

    await prepare(net, True, net.ann)
    assert await send(net, net.ann, net.parlor) is True


@ensureDeferred
async def test_a_late_record_is_known_by_its_time_or_by_its_referee(net):
    await prepare(net, True, net.ann, net.bob)
    assert await send(net, net.ann, net.cy, game_id="1", end_time="2020-01-01T00:00:00Z") is True
    net.referee.state = "active"
    assert await send(net, net.ann, net.cy, game_id="2", end_time="2100-01-01T00:00:00Z") is True
    assert await prepare(net, False, net.ann, net.bob) is True
    assert len(await stored(net)) == 2


@ensureDeferred
async def test_a_game_id_counts_once_for_each_parlor(world, net):
    other = await world.player("other")
    await reconfigure(world, net, hidden_parlors=[other.jid])
    for sender in (net.referee, net.referee, net.parlor, other):
        assert await send(net, net.ann, net.bob, by=sender, parlor=bare(sender.jid), game_id="1")
    assert [each["parlor"] for each in await stored(net)] == [bare(other.jid), bare(net.parlor.jid)]
    (ladder,) = await ask(net, "frivolity.get_ladders", GAME)
    assert [each["games"] for each in ladder["entries"]] == [2, 2]
    assert await ask(net, "frivolity.get_recent_games", RPS) == []


@ensureDeferred
async def test_a_hidden_parlor_is_named_only_to_those_who_played_there(world, net):
    async def parlors(by, *call):
        return [each["parlor"] for each in await ask(net, *call, by=by)]

    other = await world.player("other")
    net.own["visible"] = False
    await reconfigure(world, net, hidden_parlors=[other.jid])
    own = net.host.supervisor.by_account[bare(net.own["jid"])]
    for sender in (net.parlor, other, own):
        assert await send(net, net.ann, net.bob, by=sender, parlor=bare(sender.jid))
    public, games_of_ann = [bare(net.parlor.jid)], ("frivolity.get_games", net.ann.jid)
    assert await parlors(net.cy, "frivolity.get_recent_games", "") == public
    assert await parlors(net.cy, "frivolity.get_recent_games", GAME) == public
    assert await parlors(net.cy, *games_of_ann) == public
    assert await parlors(net.bob, *games_of_ann) == [bare(own.jid), bare(other.jid), *public]


@ensureDeferred
async def test_a_failing_disk_is_608_and_costs_no_record(net):
    async def set_read_only(value):
        writer = net.books._store
        await until(lambda: not writer._commit)
        writer._database.execute(f"PRAGMA query_only = {value}")

    await prepare(net, True, net.ann, net.bob)
    await set_read_only("ON")
    await fails(608, prepare(net, False, net.ann, net.cy))
    await fails(608, send(net, net.ann, net.cy))
    await set_read_only("OFF")
    assert await send(net, net.ann, net.cy) is True


@ensureDeferred
async def test_stale_open_records_are_dropped_only_if_asked(world, net):
    await prepare(net, True, net.ann)
    kept, stale = await open_record(net, net.referee.jid), f"{bare(net.parlor.jid)}/stale"
    await write(net, lambda records: records.keep_open(stale, kept, now=0))
    await prepare(net, False, net.ann)
    assert await open_record(net, stale)
    await reconfigure(world, net, keep_open_records=86400)
    await prepare(net, False, net.ann)
    assert await open_record(net, net.referee.jid) and not await open_record(net, stale)


@ensureDeferred
async def test_only_strangers_are_throttled(world, net):
    await reconfigure(world, net, limits={"calls_per_second": 1})
    for _ in range(40):
        assert await send(net, net.ann, net.bob) is True
    assert len(await ask(net, "frivolity.get_recent_games", GAME)) == 30
    with pytest.raises(Fault, match="calls_per_second"):
        for _ in range(40):
            await ask(net, "get_rulesets")


@ensureDeferred
async def test_the_directory_through_discovery(net):
    def items(node=None):
        return net.ann.items_of(net.jid, node)

    assert (await net.ann.info_of(net.jid)).form == {"volity-role": "bookkeeper"}
    assert await items() == [Item(net.jid, "rulesets", "Rulesets")]
    assert await items("rulesets") == [
        Item(net.jid, GAME, "Game"),
        Item(net.jid, RPS, "Rock Paper Scissors"),
    ]
    assert (await net.ann.info_of(net.jid, RPS)).form == await ask(net, "get_ruleset_info", RPS)
    assert [each.node for each in await items(GAME)] == [f"{GAME}|parlors", f"{GAME}|uis"]
    assert await items(f"{RPS}|parlors") == [Item(net.own["jid"])]
    assert await items(f"{GAME}|lobby") == [Item(LOBBY)]
    assert (await items(f"{GAME}|uis"))[1] == Item(net.jid, NEW_UI, "New")
    assert (await net.ann.info_of(net.jid, OLD_UI)).form == {
        "ruleset": GAME,
        "ruleset-version": "1.0",
        "client-type": [GAMUT],
        "languages": ["en", "de"],
        "reputation": "0",
    }
    for node in (f"{GAME}/", f"{GAME}|other"):
        await fails(600, items(node))
        await fails(600, net.ann.info_of(net.jid, node))


@ensureDeferred
async def test_the_directory_through_calls(net):
    for call, answer in [
        (["get_rulesets"], [GAME, RPS]),
        (["get_ruleset_info", GAME], {"name": "Game", "description": "Game", "uri": GAME}),
        (["get_parlors", GAME], [net.parlor.jid, "old@example.org/volity"]),
        (["get_parlors", f"{GAME}#2-"], [net.parlor.jid]),
        (["get_parlors", f"{RPS}#1.4"], [net.own["jid"]]),
        (["get_parlors", f"{RPS}#1.6"], []),
        (["get_factories", GAME], ["bots@example.org/volity"]),
        (["get_lobbies", GAME], [LOBBY]),
        (["get_uis", GAME], [OLD_UI, NEW_UI]),
        (["get_uis", f"{GAME}#1.7"], [OLD_UI]),
        (["get_uis", GAME, {"ruleset-version": "3", "client-type": GAMUT}], [NEW_UI]),
        (["get_uis", GAME, {"ecmascript-api": "3.0"}], [OLD_UI]),
        (["get_uis", f"{GAME}#2", {"language": "de"}], []),
        (["get_uis", GAME, {"client-type": "urn:html"}], []),
        (["get_resource_uris"], []),
        (["get_resources", "urn:cards", {"language": "en"}], []),
        (["get_resource_info", ["urn:deck"]], []),
    ]:
        assert await ask(net, *call) == answer, call
    infos = await ask(net, "get_ui_info", [NEW_UI, OLD_UI])
    assert [each["url"] for each in infos] == [NEW_UI, OLD_UI]
    assert await ask(net, "get_ui_info", NEW_UI) == infos[0]

    for constraints in ({"ruleset-version": "1"}, {"colour": "red"}, {"ecmascript-api": "x"}):
        await fails(606, ask(net, "get_uis", f"{GAME}#1", constraints))
    for method, token in [("get_parlors", "unknown_uri"), ("get_ui_info", "unknown_url")]:
        with pytest.raises(Refusal, match=f"^volity.{token} literal.urn:what$"):
            await ask(net, method, "urn:what")


@ensureDeferred
async def test_every_game_is_free(net):
    terms = {"status": "free", "fee": 0, "parlor": net.parlor.jid}
    assert await ask(net, "game_player_authorized", net.parlor.jid, "") == terms
    own = await ask(net, "game_player_authorized", net.parlor.jid, net.ann.jid)
    assert own == {**terms, "credits": 0}
    await fails(607, ask(net, "game_player_authorized", net.parlor.jid, net.bob.jid))


@ensureDeferred
async def test_stances(net):
    ann, bob, cy = (bare(each.jid) for each in (net.ann, net.bob, net.cy))
    await send(net, net.ann, net.bob)
    await send(net, net.cy, net.bob, game_uri="urn:other")
    await ask(net, "set_stance", bob, -1, "slow")
    await ask(net, "set_stance", net.bob.jid, 1, "it was <the> network")
    await ask(net, "set_stance", bob, 1, "", by=net.cy)
    await ask(net, "set_stance", net.parlor.jid, -1, "")
    await ask(net, "set_stance", NEW_UI, 1, "")

    assert await ask(net, "get_reputation", bob) == 2
    assert await ask(net, "get_reputation", bare(net.parlor.jid)) == -1
    assert await ask(net, "get_reputation", net.own["jid"]) == 0
    assert await ask(net, "get_stance", bob, ann) == [1, "it was <the> network"]
    assert await ask(net, "get_stances", bob) == [[ann, 1, "it was <the> network"], [cy, 1, ""]]
    assert await ask(net, "get_uis", GAME, {"reputation": 1}) == [NEW_UI]
    for call in [
        ["set_stance", ann, 1, ""],
        ["set_stance", cy, 1, ""],
        ["set_stance", net.own["jid"], 1, ""],
        ["set_stance", bob, 2, ""],
        ["set_stance", bob, 1, "x" * 1001],
        ["get_stance", ann, bob],
        ["get_reputation", "nobody@example.org"],
    ]:
        await fails(606, ask(net, *call))
    await fails(606, ask(net, "set_stance", NEW_UI, 1, "", by=net.cy))
