"""Whatever pages and XMPP clients do, a game starts only among those who agreed and may meet."""

from collections import defaultdict
from contextlib import suppress
from itertools import count, permutations
from random import Random

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.internet.task import deferLater

from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.site import pairing, tables
from frivolity.site.operations import Caller
from frivolity.table import lifecycle
from tests.wire.guest import Guest, until
from tests.wire.world import PASSWORD

PACES = [{"bank": 600, "increment": 0}, {"per_move": 86400}]
STEPS = 120


class Machine:
    """Its model is only what each person has done. `starting` holds each game to that."""

    def __init__(self, site, world, seed):
        self.site, self.world, self.random = site, world, Random(seed)
        self.tabs, self.clients, self.tables = {}, {}, []
        self.names = (f"Player{n}" for n in count())
        self.blocks, self.barred, self.seeking = {}, set(), set()
        self.agreed = defaultdict(dict)
        """By table and account, whom they would play there: `None` is anyone."""
        self.named, self.order = {}, []
        """By table, whom its challenge names; and all accounts, oldest first."""
        self.games, self.origins, self.wrongs = [], [], []

    def starting(self, table):
        players = {each.account for each in table.players.people_with_seats()}
        origin = table.booking.origin["kind"] if table.booking else "table"
        agreed = self.agreed.pop(table_id := jids.resource(table.referee), {})
        self.named.pop(table_id, None)
        for account in players:
            if account in agreed:
                has_agreed = agreed[account] is None or players == agreed[account]
            else:
                has_agreed = origin == "pairing" and account in self.seeking
            if not has_agreed or account in self.barred:
                self.wrongs.append((origin, account, players))
        self.wrongs += self.blocks.keys() & permutations(players, 2)
        self.games.append((table_id, sorted(players, key=self.order.index)))
        self.origins.append("rematch" if table.rematch_of else origin)

    async def add_member(self):
        tab = await self.site.joined(next(self.names))
        self.tabs[tab.me["account"]] = tab
        self.order.append(tab.me["account"])

    def pick(self, among=None, but=None):
        free = [x for x in among or [*self.tabs, *self.clients] if x not in {but, *self.barred}]
        return self.random.choice(free)

    def some_table(self):
        """One of the latest, and most often somebody whom it concerns."""
        table, people = self.random.choice(self.tables[-2:])
        people = [each for each in people if each not in self.barred]
        return table, self.pick(people if self.random.random() < 0.8 else None)

    async def call(self, account, table, *calls):
        """From the room. A refusal ends them."""
        if account in self.barred:
            return
        if tab := self.tabs.get(account):
            for method, *args in calls:
                args = [tab.me["jid"]] if method == "volity.sit" else args
                if "ok" not in await tab.ask("call", table=table, method=method, args=args):
                    return
            return
        player = self.clients[account]
        with suppress(Fault, Refusal):
            room = await player.ask(self.parlor, "frivolity.open_table", table)
            (guest := Guest(player, room)).begin()
            try:
                await until(lambda: guest.is_current or guest.has_ended)
                for method, *args in calls:
                    await guest.ask(method, *([player.jid] if method == "volity.sit" else args))
            finally:
                guest.end()

    @property
    def parlor(self):
        return self.site.app.parlors.jid_of(self.site.parlor)

    async def start_one_of_each(self):
        """Whatever the walk then does, the model has seen every way to a game."""
        one, other, *_ = self.tabs
        await self.challenge((one, other, PACES[1]))
        await self.accept((self.tables[-1][0], other))
        await until(lambda: self.origins == ["challenge"])
        await self.rematch()
        await self.open_table()
        await self.sit((self.tables[-1][0], one))
        await self.seek()
        await until(lambda: set(self.origins) == {"challenge", "rematch", "table", "pairing"})

    async def challenge(self, given=None):
        maker = self.pick(self.tabs)
        maker, other, terms = given or (maker, self.pick(but=maker), self.random.choice(PACES))
        asked = {"parlor": self.site.parlor, "who": other, "terms": terms}
        if table := (await self.tabs[maker].ask("challenge", **asked)).get("ok"):
            self.named[table] = self.agreed[table][maker] = {maker, other}
            self.tables.append((table, [other, other, other, maker]))

    async def open_table(self):
        maker = self.pick(self.clients)
        table = jids.table_id(await self.clients[maker].ask(self.parlor, "volity.new_table"))
        self.agreed[table][maker] = None
        terms = "frivolity.set_terms", PACES[1]
        await self.call(maker, table, ["volity.sit"], terms, ["volity.ready"])
        self.tables.append((table, [*self.tabs]))

    async def accept(self, given=None, agrees=True):
        table, who = given or self.some_table()
        if agrees:
            self.agreed[table][who] = self.named.get(table)
        if tab := self.tabs.get(who):
            await tab.ask("accept_challenge" if agrees else "decline_challenge", table=table)
        else:
            with suppress(Fault, Refusal):
                await self.clients[who].ask(self.parlor, "frivolity.answer_seat", table, agrees)

    def decline(self):
        return self.accept(agrees=False)

    async def sit(self, given=None):
        table, who = given or self.some_table()
        self.agreed[table][who] = self.named.get(table)
        await self.call(who, table, ["volity.sit"], ["volity.ready"])

    async def unready(self):
        table, who = self.some_table()
        await self.call(who, table, ["volity.unready"])

    async def rematch(self):
        if not self.games:
            return
        table, players = self.games.pop()
        self.tables.append((table, players))
        asker, *others = sorted(players, key=lambda each: each not in self.tabs)
        self.agreed[table][asker] = None
        await self.call(asker, table, ["frivolity.resign"], ["frivolity.rematch"])
        for who in others:
            self.agreed[table][who] = self.named.get(table)
            await self.call(who, table, ["volity.sit"], ["volity.ready"])

    async def seek(self):
        pair, terms = [one := self.pick(self.tabs), self.pick(self.tabs, one)], PACES[1]
        self.seeking.update(pair)
        for who in pair:
            await self.tabs[who].ask("seek", parlor=self.site.parlor, terms=terms)

    async def block(self):
        blocker = self.pick(self.tabs)
        pair = blocker, self.pick([*self.tables[-1][1], *self.clients], but=blocker)
        await self.tabs[blocker].ok("block", account=pair[1], is_blocked=True)
        self.blocks[pair] = None

    async def unblock(self):
        for blocker, other in [it for it in self.blocks if it[0] in self.tabs][:2]:
            del self.blocks[blocker, other]
            await self.tabs[blocker].ok("block", account=other, is_blocked=False)

    async def ban(self):
        ban = {"verb": "ban", "who": (who := self.pick(self.tabs)), "days": 1, "reason": "Spam"}
        await self.site.app.operations.call("moderate", Caller(is_command=True), ban)
        await self.replace(who)

    async def delete(self):
        tab = self.tabs[who := self.pick(self.tabs)]
        left = await self.site.post("delete-membership", tab.cookie, password=PASSWORD)
        assert left.code == 200, left.text
        await self.replace(who)

    async def replace(self, who):
        self.barred.add(who)
        del self.tabs[who]
        await self.add_member()

    async def restart(self):
        self.site.hang_up()
        await self.site.host.stopService()
        self.site.host = await self.world.run_host(self.site.path)
        self.tabs = {who: await self.site.tab(tab.cookie) for who, tab in self.tabs.items()}


WEIGHTS = {"challenge": 10, "accept": 10, "sit": 8, "rematch": 6, "open_table": 3, "seek": 3}
WEIGHTS |= {"block": 6, "unblock": 3, "decline": 2, "unready": 1, "ban": 2, "delete": 2}


@pytest.mark.parametrize("seed", [1, 2, 3])
@ensureDeferred
async def test_no_game_starts_without_agreement_or_against_a_block_or_sanction(
    website, world, monkeypatch, seed
):
    def begin_game(table, seats, real=lifecycle._begin_game):
        machine.starting(table)
        return real(table, seats)

    monkeypatch.setattr(lifecycle, "_begin_game", begin_game)
    monkeypatch.setattr(pairing, "ROUND_SECONDS", 0.01)
    monkeypatch.setattr(tables, "ARRIVAL_PATIENCE", 15)  # So that it answers before `ask` gives up.
    machine = Machine(await website(grace_seconds=1), world, seed)
    for _ in range(4):
        await machine.add_member()
    for _ in range(2):
        player = await world.player()
        machine.clients[jids.bare(player.jid)] = player
        machine.order.append(jids.bare(player.jid))
    await machine.start_one_of_each()
    steps = machine.random.choices([*WEIGHTS], [*WEIGHTS.values()], k=STEPS)
    for number, step in enumerate(steps, 1):
        await getattr(machine, "restart" if number % 45 == 0 else step)()
        await deferLater(reactor, 0.005)
        assert not machine.wrongs, (number, step)
    assert len(machine.origins) > 6, machine.origins
