"""A factory's bots, at real tables."""

from functools import partial

import pytest
from pytest_twisted import ensureDeferred

from frivolity.bots.autopilot import Autopilot
from frivolity.bots.move_choice import choose_move
from frivolity.factory import bot as factory_bot
from frivolity.game.ruleset import load_ruleset
from frivolity.parlor.referee import Referee
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.jids import bare, local
from frivolity.xmpp import ownership
from frivolity.xmpp.disco import Item
from tests.wire.guest import Guest, start_game, until

one_mode = pytest.mark.parametrize("mode", ["component"])


async def open_factory(world, game="rps", **keys):
    """A running factory, and a parlor that recommends it."""
    account = {**world.account("factory"), "game": game, "bot_pause": 0, **keys}
    parlor = world.parlor(game, factories=[{"jid": account["jid"]}])
    host = await world.run_host(world.write_config(parlors=[parlor], factories=[account]))
    return host.supervisor.by_account[bare(account["jid"])], host.supervisor.parlors[0]


def add_bot(guest, factory):
    return guest.ask("volity.add_bot", "", factory.jid)


class Impostor(Guest):
    """Owns a room that is named as a table's would be, and never referees."""

    @classmethod
    async def open(cls, world, account, name):
        player = await world.player(f"{account}/{local(account)}{name}")
        impostor = cls(player, f"{local(account)}{name}@conference.localhost")
        impostor.begin()
        await until(lambda: impostor.room.is_inside)
        await ownership.configure(player, impostor.room.jid, name)
        return impostor

    def room_entered(self, admission):
        pass

    def order(self, factory):
        return self.player.ask(factory.jid, "volity.new_bot", "", self.room.jid)


@ensureDeferred
async def test_bots_come_play_and_go(world):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    assert Item(factory.jid) in await ann.player.items_of(parlor.jid, "bots")
    assert (await ann.player.info_of(factory.jid)).form["volity-role"] == "factory"
    assert [each.node for each in await ann.player.items_of(factory.jid)] == ["ruleset", "bots"]
    offered = {each.name: each.node for each in await ann.player.items_of(factory.jid, "bots")}

    bot, spare = [await ann.ask("volity.add_bot", offered["Rock"], factory.jid) for _ in range(2)]
    assert ann.room.occupants[bot].role == "bot"
    assert ann.room.occupants[bot].nick != ann.room.occupants[spare].nick
    await ann.ask("volity.sit", bot, "black")
    for _ in range(2):
        await ann.ask("volity.ready")
        await ann.hear("volity.start_game")
        await ann.ask("game.choose_hand", "paper")
        assert await ann.hear("game.player_chose_hand", "black") == ("black", "rock")
        await ann.hear("volity.end_game")

    (referee,) = parlor.referees.values()
    for caller, code in [(ann.player, "607"), (referee, "609")]:
        with pytest.raises(Fault, match=code):
            await caller.call(bot, "volity.leave_table")
    await ann.ask("volity.remove_bot", spare)
    await until(lambda: spare not in ann.room.occupants)
    assert list(factory.bots) == [bot]
    referee.close("Closing time.")
    await until(lambda: not factory.bots)


@pytest.mark.parametrize("game", ["rps", "tictactoe", "hearts"])
@one_mode
@ensureDeferred
async def test_bots_play_at_a_parlor_that_speaks_only_volity(world, monkeypatch, game):
    on_call, refused = Referee.on_call, set()

    def without_extensions(self, request):
        if request.method.startswith("frivolity.") and request.sender in factory.bots:
            refused.add(request.sender)
            request.answer(Fault(Code.UNKNOWN_METHOD, "unknown method"))
        else:
            on_call(self, request)

    monkeypatch.setattr(Referee, "on_call", without_extensions)
    factory, parlor = await open_factory(world, game)
    ruleset, player = load_ruleset(game), await world.player()
    room = await player.ask(parlor.jid, "volity.new_table")
    think = partial(choose_move, factory._workers, game, next(iter(ruleset.bots)), 20, "")
    human = Autopilot(player, room, "human", "", think, pause=0)
    human.begin()
    await until(lambda: human.is_current)
    (referee,) = parlor.referees.values()
    for seat in ruleset.seats[1:4]:
        await human.ask("volity.sit", await add_bot(human, factory), seat)
    await human.ask("volity.sit", player.jid, ruleset.seats[0])

    def moves():
        return len(referee.table.match.journal) if referee.table.match else 0

    await until(lambda: referee.table.games_completed or moves() > 20)
    assert refused == set(factory.bots)


@one_mode
@ensureDeferred
async def test_orders_that_cannot_be_met_leave_no_bot(world):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    with pytest.raises(Refusal, match="bot_not_available"):
        await ann.ask("volity.add_bot", "urn:unknown", factory.jid)

    outsider = await world.player(f"outsider@localhost/{local(ann.room.jid)}")
    for caller, room, complaint in [
        (ann.player, "not a room", "606"),
        (ann.player, ann.room.jid, "607"),
        (ann.player, "desk@conference.localhost", "item-not-found.*608"),
        (ann.player, "desk@games.localhost", "service-unavailable.*608"),
        (outsider, ann.room.jid, "not there.*608"),
    ]:
        with pytest.raises(Fault, match=complaint):
            await caller.ask(factory.jid, "volity.new_bot", "", room)
        assert not factory.bots

    await Guest.join(outsider, ann.room.jid)
    with pytest.raises(Fault, match="as its owner"):
        await outsider.ask(factory.jid, "volity.new_bot", "", ann.room.jid)


@one_mode
@ensureDeferred
async def test_a_room_that_never_answers_is_given_up(world, monkeypatch):
    monkeypatch.setattr(factory_bot, "ARRIVAL_TIMEOUT", 0.05)
    factory, parlor = await open_factory(world)
    caller = await world.player(f"caller@localhost/{local(parlor.jid)}")
    monkeypatch.setattr(parlor.network.joins, "queue", lambda room, knock: None)
    with pytest.raises(Fault, match="time ran out"):
        await caller.ask(factory.jid, "volity.new_bot", "", bare(parlor.jid))
    assert not factory.bots


@one_mode
@ensureDeferred
async def test_no_stranger_gets_all_the_bots(world, monkeypatch):
    monkeypatch.setattr(factory_bot, "BURST_TIMEOUT", 0)
    factory, parlor = await open_factory(world, limits={"bots_per_factory": 4, "bots_per_table": 1})
    account = bare((await world.player()).jid)
    first, second, third = [await Impostor.open(world, account, name) for name in "abc"]
    await first.order(factory)
    with pytest.raises(Fault, match="bots_per_table"):
        await first.order(factory)
    await second.order(factory)
    with pytest.raises(Fault, match="bots for one parlor"):
        await third.order(factory)

    for _ in range(2):
        await add_bot(*await world.table(parlor.jid, "white"), factory)
    with pytest.raises(Refusal, match="relay_failed"):
        await add_bot(*await world.table(parlor.jid, "white"), factory)
    assert len(factory.bots) == 4


@one_mode
@ensureDeferred
async def test_a_bot_outlasts_a_restart_of_its_parlor_but_not_a_long_absence(world, monkeypatch):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    await ann.ask("volity.sit", await add_bot(ann, factory), "black")
    await start_game(ann)
    await parlor.supervisor.restart(parlor.jid)
    (parlor,) = parlor.supervisor.parlors
    (referee,) = await until(parlor.referees.values)
    await until(lambda: referee.is_ready and ann.is_current)
    await ann.ask("game.choose_hand", "rock")
    await ann.hear("game.player_chose_hand", "black")

    monkeypatch.setattr(factory_bot, "REFEREE_TIMEOUT", 0.01)
    referee.room.leave()
    await until(lambda: not factory.bots)


@one_mode
@ensureDeferred
async def test_a_bot_that_is_left_standing_goes(world, monkeypatch):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    bot = await add_bot(ann, factory)
    await ann.ask("volity.sit", bot, "black")
    await until(lambda: factory.bots[bot].visit.seat)
    monkeypatch.setattr(factory_bot, "STANDING_TIMEOUT", 0.01)
    await ann.ask("volity.stand", bot)
    await until(lambda: bot not in ann.room.occupants)
    assert not factory.bots


@ensureDeferred
async def test_admin_calls(world):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    admin = partial((await world.admin()).ask, factory.jid)
    bots = [await add_bot(ann, factory) for _ in range(2)]
    with pytest.raises(Fault, match="607"):
        await ann.player.ask(factory.jid, "admin.status")
    status = await admin("admin.status")
    assert (status["online"], status["bots_running"], status["bots_started"]) == (True, 2, 2)
    assert await admin("admin.list_bots") == bots
    await admin("admin.announce", "Back soon.")
    assert [words for _, words in await until(lambda: ann.chat)] == ["Back soon."]

    await admin("admin.online", False)
    with pytest.raises(Refusal, match="offline"):
        await add_bot(ann, factory)
    await admin("admin.restart")
    await until(lambda: list(ann.room.occupants) == [ann.referee])
    await world.reach(ann.player, factory.jid)

    bot = await add_bot(ann, factory)
    await admin("admin.graceful_shutdown")
    await until(lambda: not parlor.supervisor.by_account[bare(factory.jid)].link.is_up)
    assert bot in ann.room.occupants
    await ann.ask("volity.remove_bot", bot)
    await until(lambda: bare(factory.jid) not in parlor.supervisor.by_account)


@one_mode
@ensureDeferred
async def test_a_bot_that_gets_no_worker_moves_before_its_time_runs_out(world):
    """The parlor does not know this factory, so its bot's clock runs as anyone's does."""
    account = {**world.account("factory"), "game": "tictactoe", "bot_pause": 60}
    parlor = world.parlor("tictactoe", terms={"bank": 8})
    host = await world.run_host(world.write_config(parlors=[parlor], factories=[account]))
    host.workers.most = 0
    (ann,) = await world.table(parlor["jid"], "o")
    await ann.ask("volity.sit", await ann.ask("volity.add_bot", "", account["jid"]), "x")
    await start_game(ann)
    await ann.hear("game.mark", "x")


@ensureDeferred
async def test_bots_can_be_sent_for_at_a_private_table(world):
    factory, parlor = await open_factory(world)
    (ann,) = await world.table(parlor.jid, "white")
    await ann.ask("frivolity.set_private", True)
    bots = {await add_bot(ann, factory), await ann.ask("volity.add_bot")}
    await until(lambda: bots <= ann.room.occupants.keys())
