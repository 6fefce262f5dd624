"""A whole host on a fake clock, with the test as its XMPP server."""

import math
from collections import defaultdict
from xml.etree.ElementTree import fromstring

import yaml

from frivolity.plugin import assemble
from frivolity.protocol.errors import Fault
from frivolity.store.stores import FileStores
from frivolity.xmpp import codec
from frivolity.xmpp.markup import caps, tag
from frivolity.xmpp.parser import StanzaParser, StreamLimits
from tests.store.fakes import FakeReactor, FakeThreads

PARLOR = "parlor@games.test/volity"
BOOKKEEPER = "keeper@test/volity"
ADMIN = "admin@test/desk"
ANN, BOB = "ann@test/home", "bob@test/home"


class Wire:
    """Stands in for the component's login and its stream."""

    def __init__(self):
        self.sent = []
        self._parser = StanzaParser(StreamLimits(), lambda _: None, self._parsed, lambda: None)
        self._parser.feed(b"<stream>")

    def begin(self, succeeded, ended, may_log_in):
        self.succeeded, self.ended = succeeded, ended

    def on_input(self):
        pass

    def divert(self, deliver):
        self.deliver = deliver

    def write(self, data):
        self._parser.feed(data)

    def close(self):
        self.ended("closed")

    def cut(self, trouble):
        self.ended(trouble)

    def _parsed(self, stanza, excess):
        assert not excess
        self.sent.append(stanza)


async def _run_here(job, seconds, kind, owner):
    return job()


class Rig:
    """It carries one table, and answers every call to a player at once."""

    def __init__(self, home, game="rps", parlor=None, is_watchful=False, **keys):
        """Unless it `is_watchful`, the host does not take a long `turn` for its own freezing."""
        self.is_watchful = is_watchful
        self.is_frozen = False
        """Whether the server has stopped reading."""
        self.path = home / "host.yaml"
        settings = {
            "muc": "rooms.test",
            "admins": [ADMIN],
            "component": {"domain": "games.test", "secret": "s"},
            "parlors": [{"jid": PARLOR, "game": game, **(parlor or {})}],
        }
        self.path.write_text(yaml.safe_dump(settings | keys))
        self.clock = FakeReactor()
        self.clock.advance(1_800_000_000)
        self.calls = defaultdict(list)
        self.replies = defaultdict(list)
        self.others = []
        self.silent = {BOOKKEEPER}
        self._ids = 0
        self.boot()

    def boot(self):
        self.wire = Wire()
        self.host = assemble(self.path, self.clock)
        self.host.networks.component._new_login = lambda: self.wire
        self.host.workers.run = _run_here
        config, self.threads = self.host.config, FakeThreads()
        self.stores = FileStores(config.state_dir, config.durability, self.clock, self.threads)
        self.host._given_stores = self.stores
        self.host.startService()
        self.store = self.host.store._store
        if not self.is_watchful:
            for parlor in self.host.supervisor.parlors:
                parlor.uptime.tolerance = math.inf
        self.connect()

    def crash(self):
        """Whatever has not been committed is lost."""
        for call in self.clock.getDelayedCalls()[:]:
            call.cancel()
        self.host.store._waiting = []
        self.host.store.close()
        self.host._lock.close()
        self.others.clear()

    def connect(self):
        self.wire.succeeded(self.wire)
        self.turn()

    def disconnect(self):
        self.wire.ended("the cable is cut")
        self.turn()
        self.others.clear()

    def receive(self, xml):
        plain = xml.replace("xmlns=", "ns=")
        stanza = fromstring(plain)
        for each in stanza.iter():
            if "ns" in each.attrib:
                each.set("xmlns", each.attrib.pop("ns"))
        self.wire.deliver(stanza, None)

    def turn(self, seconds=0):
        """Let the reactor run, and sort what the host has sent."""
        self.clock.callLater(0, self.wire.on_input)
        self.clock.advance(seconds)
        while self.wire.sent and not self.is_frozen:
            stanza = self.wire.sent.pop(0)
            query, to = stanza.find("query"), stanza.get("to")
            if to == "rooms.test":
                self.answer(stanza)
            elif query is None or query.get("xmlns") != codec.RPC:
                self.others.append(stanza)
            elif stanza.get("type") == "result":
                try:
                    self.replies[stanza.get("id")].append(codec.decode_response(query))
                except Fault as fault:
                    self.replies[stanza.get("id")].append(fault)
            else:
                method, args = codec.decode_call(query)
                self.calls[to].append((method, *args))
                if to in self.silent:
                    self.others.append(stanza)
                else:
                    self.answer(stanza, codec.encode_response(True))
            self.clock.advance(0)

    def run(self, seconds):
        """Let time pass in small steps, as it does on a host that is not frozen."""
        for _ in range(round(seconds * 4)):
            self.turn(0.25)

    def answer(self, stanza, payload="", kind="result", sender=None):
        sender, to = sender or stanza.get("to"), stanza.get("from")
        self.receive(tag(stanza.tag, payload, type=kind, id=stanza.get("id"), from_=sender, to=to))

    def bounce(self, stanza, condition):
        self.answer(stanza, tag("error", tag(condition), type="cancel"), "error")
        self.turn()

    def take(self, path):
        """The oldest stanza, other than a call that was answered, with this element in it."""
        stanza = next(each for each in self.others if each.find(path) is not None)
        self.others.remove(stanza)
        return stanza

    def has_sent(self, path):
        return any(each.find(path) is not None for each in self.others)

    def begin(self, sender, to, method, *args):
        """Deliver a call without ending the turn. Its replies will be in the list returned."""
        self._ids += 1
        payload = codec.encode_call(method, args)
        self.receive(tag("iq", payload, type="set", id=f"c{self._ids}", from_=sender, to=to))
        return self.replies[f"c{self._ids}"]

    def call(self, sender, method, *args, to=None):
        replies = self.begin(sender, to or self.referee, method, *args)
        self.turn()
        (reply,) = replies
        return reply

    def presence(self, jid, nick, *codes, kind=None, role="player", affiliation="none"):
        statuses = (tag("status", code=str(code)) for code in codes)
        item = tag("item", jid=jid, affiliation=affiliation)
        user = tag("x", item, *statuses, xmlns="http://jabber.org/protocol/muc#user")
        sender = f"{self.room}/{nick}"
        self.receive(tag("presence", user, caps(role), type=kind, from_=sender, to=self.referee))
        self.turn()

    def knock(self):
        """The referee's request to join its room."""
        stanza = self.take("x/history")
        self.referee, self.room = stanza.get("from"), stanza.get("to").partition("/")[0]
        return stanza

    def admit(self, *occupants, nick="referee", created=False):
        for jid in occupants:
            self.presence(jid, jid.partition("@")[0])
        codes = (110, 201) if created else (100, 110)
        self.presence(self.referee, nick, *codes, role="referee", affiliation="owner")
        for _ in range(2 * created):
            self.answer(self.take("query[@xmlns='http://jabber.org/protocol/muc#owner']"))
            self.turn()

    def open_table(self):
        replies = self.begin(ANN, PARLOR, "volity.new_table")
        self.turn()
        self.knock()
        self.admit(created=True)
        assert replies == [["volity.ok", self.room]]

    def seat_two(self):
        self.open_table()
        for jid in (ANN, BOB):
            self.presence(jid, jid.partition("@")[0])
            self.call(jid, "volity.send_state")
            self.call(jid, "volity.sit", jid)
        return self

    def ready(self):
        for jid in (ANN, BOB):
            assert self.call(jid, "volity.ready") == ["volity.ok"]
        return self

    def start_game(self):
        self.seat_two().ready().calls.clear()
        return self

    @property
    def state(self):
        return self.call(ADMIN, "admin.status")[1]["state"]

    @property
    def tables(self):
        self.turn()
        return self.call(ADMIN, "admin.list_tables", to=PARLOR)[1]
