"""Every shipped game under random terms, departures, suspensions, strangers and restarts."""

import json
from random import Random

import pytest

from frivolity.game.ruleset import installed_games, load_ruleset
from frivolity.protocol.states import IN_PLAY
from frivolity.table import effects, events, replay, snapshot, turns
from frivolity.table.turns import PERSON_RETURN
from tests.table.driver import Driver

WATCHER, STRANGER = "watcher@x/home", "stranger@x/home"
SEEDS = range(12)
SHORT_GAMES = {"game_end_score": 1, "match_length": 1, "best_of": 5}
YEAR = 365 * 86400


class Evening:
    def __init__(self, name, seed):
        self.random = random = Random(f"{name} {seed}")
        ruleset = load_ruleset(name)
        self.people = {f"p{n}@x/home": seat for n, seat in enumerate(ruleset.seats[:6])}
        self.d = d = Driver(ruleset.game, people=(WATCHER, STRANGER, *self.people))
        self.span = random.choice([20, 300, 86400])
        live = {"bank": self.span, "increment": random.choice([0, 5])}
        terms = random.choice([live, {"per_move": self.span}]) | {"rated": random.random() < 0.5}
        d.seat(*self.people)
        for key in ruleset.options.keys() & SHORT_GAMES:
            d.call(next(iter(self.people)), f"game.{key}", SHORT_GAMES[key])
        reaction = random.choice(["throw", "suspend", "bot"])
        d.start(*self.people, terms=terms, timeout=self.span // 4, timeout_reaction=reaction)
        self.asked_to_suspend, self.agreed_to_kill = set(), set()
        self.in_game = set(self.people.values())

    def anyone(self):
        return self.random.choice([*self.people, STRANGER])

    def call(self, jid, method, *args):
        seat = self.people.get(jid)
        if method == "ready" and self.d.table.settings.kill_game:
            self.agreed_to_kill.add(seat)
        if method == "suspend_game":
            self.asked_to_suspend.add(seat)
        self.in_game = set(self.people.values()) - self.d.table.out_of_game
        was_in_play = self.d.state in IN_PLAY
        self.d.call(jid, method, *args)
        if was_in_play and self.d.state == "suspended":
            assert self.asked_to_suspend >= self.in_game
            self.asked_to_suspend = set()

    def move(self):
        waiting = turns.current(self.d.table).waiting
        if movers := [each.jid for each in self.d.table.players.seated() if each.seat in waiting]:
            jid = self.random.choice(movers)
            name, *args = self.random.choice(self.d.call(jid, "frivolity.get_moves")["expected"])
            assert self.d.call(jid, f"game.{name}", *args) is None

    def wait(self):
        self.d.wait(self.span * self.random.choice([0.01, 0.01, 0.05, 0.3, 0.3, 1]))

    def leave(self):
        self.d.leave(self.anyone())

    def come_back(self):
        for jid in [*self.people, STRANGER]:
            if self.random.random() < 0.8:
                self.d.join(jid)
        self.d.admit_bots()

    def meddle(self):
        caller, seat = self.anyone(), self.random.choice(list(self.people.values()))
        calls = [
            ("suspend_game",),
            ("kill_game", True),
            ("record_games", False),
            ("ready",),
            ("sit", caller, seat),
            ("stand", self.anyone()),
            ("frivolity.take_seat", seat),
            ("frivolity.discard",),
            ("frivolity.decline_suspension",),
        ]
        self.call(caller, *self.random.choice(calls))

    def resign(self):
        self.call(self.anyone(), "frivolity.resign")

    def act_together(self):
        method = "suspend_game" if self.d.state in IN_PLAY else "ready"
        for jid in self.people:
            if self.d.table.playing:
                self.call(jid, method)
        self.d.happen(events.Allowed("unused"))

    def restart(self):
        """Nobody finds the way back for a while, and that costs no seat a second."""
        d = self.d
        were_here = [each.jid for each in d.table.players.present()]
        is_owed = any(p.seat not in d.table.eliminated for p in d.table.players.seated())
        before = d.get("turn")["clocks"]
        d.table.now = d.now
        d.stored = json.dumps(snapshot.take(d.table))
        d.restart(present=[WATCHER])
        d.wait(self.random.uniform(0, PERSON_RETURN - 1) if is_owed else 0)
        for jid in were_here:
            d.join(jid)
        assert d.get("turn")["clocks"] == pytest.approx(before, abs=0.002)

    def play(self):
        weights = {
            self.move: 60,
            self.wait: 10,
            self.leave: 4,
            self.come_back: 8,
            self.meddle: 10,
            self.act_together: 3,
            self.restart: 2,
            self.resign: 0.5,
        }
        for act in self.random.choices(list(weights), list(weights.values()), k=250):
            if not self.d.table.playing:
                break
            act()
            live = json.loads(json.dumps(snapshot.take(self.d.table)))
            assert live | {"now": 0} == json.loads(self.d.stored) | {"now": 0}
        self.d.happen(events.Allowed("unused"))
        self.d.wait(YEAR)


@pytest.mark.parametrize("name", installed_games())
def test_a_game_under_terms_ends_and_leaving_never_pays(name):
    for seed in SEEDS:
        evening = Evening(name, seed)
        evening.play()
        d, record = evening.d, evening.d.record
        assert not d.all(effects.Report)
        assert d.all(effects.Conclude)[0].recorded
        assert not any("stranger@x" in holders for holders in record["seats"].values())
        assert record["finished"] or record["aborted"] or evening.agreed_to_kill >= evening.in_game

        rank = {seat: n for n, place in enumerate(record["winners"]) for seat in place}
        left = [each["seat"] for each in record["forfeits"]]
        assert sorted(rank) == sorted(evening.people.values())
        for seat in rank.keys() - left:
            is_drawn = len(record["winners"]) == 1
            assert is_drawn or all(rank[seat] < rank[leaver] for leaver in left)

        steps = list(replay.steps(d.table.ruleset, map(json.loads, d.journal), None))
        assert [each for step in steps for each in step.forfeits] == record["forfeits"]
