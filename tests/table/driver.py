"""A bare table, with the test as its clock, its room and its bookkeeper."""

import json

from frivolity.game.ruleset import Ruleset
from frivolity.games.tictactoe import TicTacToe
from frivolity.parlor import listing
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.views import TableView
from frivolity.table import effects, events, handling, settling, snapshot, turns
from frivolity.table.handling import handle
from frivolity.table.table import Policy, Table

REFEREE = "parlor@games/t1"
ANN, BOB, EVE = "ann@x/home", "bob@x/home", "eve@x/home"
LIVE, SLOW = {"bank": 60, "increment": 5}, {"per_move": 86400}


class Driver:
    def __init__(self, game=TicTacToe, people=(ANN, BOB, EVE), **policy):
        policy = Policy(parlor="parlor@games/volity", **policy)
        self.table = Table(REFEREE, Ruleset(game), policy, creator="ann@x")
        self.now = 0
        self.effects = []
        self.inboxes = {}
        self.stored = None
        self.journal = []
        self.happen(events.Rejoined({}))
        for jid in people:
            self.join(jid)
        self.inboxes.clear()

    def happen(self, event):
        settled = self.settled()
        outcome = handle(self.table, event, self.now)
        if settled and effects.Save() not in outcome:
            assert self.settled() == settled
        if effects.Save(is_only_progress=True) in outcome:
            before = json.dumps(snapshot.take(self.table))
            settling.settle(self.table)
            assert (json.dumps(snapshot.take(self.table)), self.table.changed) == (before, False)
        self.effects += outcome
        for effect in outcome:
            match effect:
                case effects.Send(recipients, method, args):
                    for jid in recipients:
                        call = (method.removeprefix("volity."), *args)
                        self.inboxes.setdefault(jid, []).append(call)
                case effects.Save():
                    self.stored = json.dumps(snapshot.take(self.table))
                case effects.Append(_, number, entry):
                    self.journal[number:] = [json.dumps(entry.dump())]
        return outcome

    def settled(self):
        """What the views and the lists of a running game renew only after a full `Save`."""
        if not self.table.playing:
            return None
        members = handling._settled_news(self.table, TableView(*handling._BLANK))
        return members, listing.listed(self.table), listing.accounts_at(self.table)

    def call(self, caller, method, *args):
        """The value, the refusal's tokens, the fault's code, or the errand."""
        method = method if "." in method else f"volity.{method}"
        outcome = self.happen(events.Called(caller, method, args))
        (reply,) = [
            each for each in outcome if isinstance(each, effects.Reply | effects.DeferredReply)
        ]
        match reply:
            case effects.Reply(Refusal(tokens=tokens)):
                return tokens
            case effects.Reply(Fault(code=code)):
                return code
            case effects.Reply(value):
                return value
        return reply

    def join(self, jid, is_bot=False):
        self.happen(events.Arrived(jid, is_bot))
        self.call(jid, "send_state")

    def leave(self, jid):
        self.happen(events.Departed(jid))

    def wait(self, seconds):
        """Each timer fires at its own moment."""
        end = self.now + seconds
        while (deadline := turns.next_deadline(self.table)) is not None and deadline < end:
            self.now = max(self.now, deadline)
            self.happen(events.Ticked())
        self.now = end
        self.happen(events.Ticked())

    def admit_bots(self):
        for jid in sorted(self.table.bots.keys() & self.table.deadlines.keys()):
            self.join(jid, is_bot=True)

    def seat(self, *people):
        for jid, seat in zip(people, self.table.ruleset.seats, strict=False):
            assert self.call(jid, "sit", jid, seat) == seat

    def all_ready(self):
        for player in self.table.players.seated():
            assert self.call(player.jid, "ready") is None

    def start(self, *people, terms=None, **settings):
        people = people or (ANN, BOB)
        self.seat(*people)
        if terms:
            assert self.call(people[0], "frivolity.set_terms", terms) is None
        for name, value in settings.items():
            assert self.call(people[0], f"set_{name}", value) is None
        self.all_ready()
        self.happen(events.Allowed("seed"))
        self.inboxes.clear()
        return self

    def resume(self):
        self.all_ready()
        self.happen(events.Allowed("unused"))

    def restored(self, game=None):
        ruleset = Ruleset(game) if game else self.table.ruleset
        stored, journal = json.loads(self.stored), map(json.loads, self.journal)
        return snapshot.restore(REFEREE, ruleset, self.table.policy, stored, journal)

    def restart(self, game=None, present=None):
        occupants = {player.jid: player.is_bot for player in self.table.players.present()}
        self.table = self.restored(game)
        self.now = self.table.now
        self.happen(
            events.Rejoined(occupants if present is None else dict.fromkeys(present, False))
        )

    def told(self, jid):
        return self.inboxes.pop(jid, [])

    def burst(self, jid):
        self.told(jid)
        assert self.call(jid, "send_state") is None
        return self.told(jid)

    def all(self, kind):
        return [each for each in self.effects if isinstance(each, kind)]

    def get(self, name):
        """The value of `frivolity.get_NAME`, to whoever is in the room."""
        return self.call(self.table.players.present()[0].jid, f"frivolity.get_{name}")

    @property
    def record(self):
        """Of the one game that has ended."""
        (ending,) = self.all(effects.Conclude)
        return ending.record

    @property
    def news(self):
        return self.table.news_in_words()[-1]

    @property
    def state(self):
        return self.table.state
