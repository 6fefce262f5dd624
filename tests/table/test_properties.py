"""Whatever people do, the table, its store and a client that only listens all agree."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from frivolity.protocol.errors import Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY
from frivolity.table import effects, events, snapshot
from tests.table.driver import ANN, BOB, EVE, Driver

WATCHER = "watcher@x/home"
PEOPLE = st.sampled_from([ANN, BOB, EVE, "ann@x/phone"])
CLEARING = {"player_sat", "player_stood", "language", "kill_game"}
STATE_AFTER = {
    "start_game": "active",
    "resume_game": "active",
    "suspend_game": "suspended",
    "end_game": "setup",
}


class Mirror:
    """A table as the protocol says that a client should follow it."""

    def __init__(self):
        self.state, self.seats, self.ready = "setup", {}, set()

    def hear(self, method, *args):
        if method in CLEARING or method in STATE_AFTER:
            self.ready = set()
        self.state = STATE_AFTER.get(method, self.state)
        if method == "receive_state":
            self.state, self.seats, self.ready = args[0]["state"], {}, set()
        elif method in ("game_activity", "game_validation"):
            assert args[0] != self.state
            self.state = args[0]
        elif method == "player_sat":
            self.seats[args[0]] = args[1]
        elif method == "player_stood":
            del self.seats[args[0]]
        elif method == "player_ready":
            self.ready.add(args[0])
        elif method == "player_unready":
            self.ready.discard(args[0])


class AnyEvening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.d = Driver(people=(ANN, BOB, WATCHER), timeout=10)
        self.mirror = Mirror()
        self.d.seat(ANN, BOB)

    @initialize(terms=st.sampled_from([{}, {}, {"bank": 100}, {"per_move": 300}]))
    def agree_on_terms(self, terms):
        self.d.call(ANN, "frivolity.set_terms", terms)

    @rule(jid=PEOPLE)
    def arrive(self, jid):
        self.d.join(jid)

    @rule(jid=PEOPLE)
    def leave(self, jid):
        self.d.leave(jid)

    @rule(jid=PEOPLE)
    def rename(self, jid):
        self.d.happen(events.Renamed(jid))

    @rule(caller=PEOPLE, jid=PEOPLE, seat=st.sampled_from(["", "x", "o", None]))
    def move_someone(self, caller, jid, seat):
        self.d.call(caller, *(("stand", jid) if seat is None else ("sit", jid, seat)))

    @rule(
        caller=PEOPLE,
        call=st.sampled_from(
            [
                ("ready",),
                ("unready",),
                ("suspend_game",),
                ("kill_game", True),
                ("set_language", "de"),
                ("set_timeout_reaction", "bot"),
                ("set_timeout_reaction", "throw"),
                ("frivolity.set_terms", {}),
                ("frivolity.set_terms", {"bank": 100}),
                ("frivolity.set_terms", {"per_move": 300}),
                ("frivolity.resign",),
                ("frivolity.rematch",),
                ("frivolity.take_seat", "o"),
                ("frivolity.answer_share", EVE, True),
                ("frivolity.reserve", "o", BOB),
                ("frivolity.decline_seat",),
                ("frivolity.remove_player", EVE),
            ]
        ),
    )
    def make_a_call(self, caller, call):
        self.d.call(caller, *call)

    @precondition(lambda self: self.d.state in AT_REST)
    @rule()
    def everyone_gets_ready(self):
        for player in self.d.table.players.seated():
            self.d.call(player.jid, "ready")

    @precondition(lambda self: self.d.state == "authorizing")
    @rule(refused=st.sampled_from([False, False, False, True]))
    def the_bookkeeper_answers(self, refused):
        self.d.happen(events.Refused(Refusal("volity.no")) if refused else events.Allowed("seed"))

    @precondition(lambda self: self.d.state in IN_PLAY)
    @rule(cells=st.lists(st.integers(0, 8), max_size=6))
    def play(self, cells):
        for cell in cells:
            for player in self.d.table.players.seated():
                self.d.call(player.jid, "game.mark", cell)

    @rule(seconds=st.sampled_from([1, 10, 200]))
    def wait(self, seconds):
        self.d.wait(seconds)

    @precondition(lambda self: self.d.table.bots)
    @rule()
    def bots_arrive(self):
        for jid in list(self.d.table.bots):
            self.d.join(jid, is_bot=True)

    @rule(present=st.none() | st.sets(PEOPLE))
    def restart(self, present):
        self.d.restart(present=(present and [WATCHER, *sorted(present)]) or None)

    @invariant()
    def a_listener_knows_the_table(self):
        for call in self.d.told(WATCHER):
            self.mirror.hear(*call)
        seated = self.d.table.players.seated()
        assert self.mirror.state == self.d.state
        if self.d.state != "authorizing":
            assert self.mirror.seats == {player.jid: player.seat for player in seated}
            assert self.mirror.ready == {player.jid for player in seated if player.ready}

    @invariant()
    def the_state_follows_from_who_is_present(self):
        seated = self.d.table.players.seated()
        if self.d.state in IN_PLAY and self.d.table.terms.is_slow:
            assert self.d.state == "active"
        elif self.d.state in IN_PLAY:
            full = {player.seat for player in seated} == {"x", "o"}
            human = any(not player.is_bot for player in seated)
            assert self.d.state == (("active" if full else "disrupted") if human else "abandoned")

    @invariant()
    def a_game_with_someone_missing_always_has_a_deadline(self):
        if self.d.state in ("disrupted", "abandoned"):
            assert self.d.table.deadlines

    @invariant()
    def the_store_is_never_behind(self):
        live, stored = snapshot.take(self.d.table), snapshot.take(self.d.restored())
        assert live | {"now": 0} == stored | {"now": 0}

    @invariant()
    def every_game_but_the_running_one_has_a_record(self):
        table = self.d.table
        assert len(self.d.all(effects.Conclude)) == table.games_started - bool(table.playing)


TestAnyEvening = AnyEvening.TestCase
TestAnyEvening.settings = settings(
    max_examples=160, stateful_step_count=40, derandomize=True, deadline=None, database=None
)
