from random import Random

import pytest

from frivolity.game import Move, hook
from frivolity.games.werewolf import Werewolf
from frivolity.protocol.values import MAX_BYTES, weight
from frivolity.table import effects, events
from frivolity.table.subscriptions import MEMBERS
from tests.game.rulesets import Sealed
from tests.table.driver import ANN, BOB, EVE, Driver

UPDATE = "frivolity.update"


class Auction(Sealed):
    seats = ("a", "b")


def subscribed(game=Auction, *people):
    d = Driver(game)
    for jid in people or (ANN, BOB, EVE):
        assert d.call(jid, "frivolity.subscribe") is None
    return d.start()


def test_all_members_come_on_subscribing_and_after_a_burst():
    d = Driver(Auction).start()
    d.call(ANN, "frivolity.subscribe")
    everything = {name: d.call(ANN, f"frivolity.get_{name}") for name in MEMBERS}
    assert d.told(ANN) == [(UPDATE, everything)]
    assert d.burst(ANN)[-2:] == [("state_sent",), (UPDATE, everything)]
    d.restart()
    assert d.told(ANN)[-1] == (UPDATE, everything)


def test_a_secret_move_sends_others_nothing_though_a_timer_runs():
    d = subscribed()
    d.wait(5)
    d.call(ANN, "game.bid", 2)
    ((method, update),) = d.told(ANN)
    assert (method, update.keys()) == (UPDATE, {"moves", "view"})
    assert d.told(BOB) == d.told(EVE) == []


def test_the_update_follows_the_events_other_calls_and_has_the_final_view():
    d = subscribed(Auction, EVE)
    d.call(ANN, "game.bid", 1)
    d.call(BOB, "game.bid", 2)
    opened, (_, update) = d.told(EVE)
    assert opened == ("game.opened",)
    assert update["view"] == {"bids": {"a": 1, "b": 2}, "prize": 0}
    d.call(BOB, "game.take")
    ended, (_, update) = d.told(EVE)
    assert (ended, update["game"]) == (("end_game",), {})
    assert d.told(ANN)[-2:] == [("game.view", update["view"]), ("end_game",)]


def test_those_who_do_not_subscribe_are_told_the_same_as_without_subscribers():
    heard = []
    for d in (subscribed(Auction, BOB, EVE), Driver(Auction).start()):
        d.call(ANN, "game.bid", 1)
        d.call(BOB, "game.bid", 2)
        d.call(BOB, "suspend_game")
        heard.append(d.told(ANN))
    assert heard[0] == heard[1]


def test_a_subscription_ends_with_a_departure():
    d = subscribed()
    d.leave(EVE)
    d.join(EVE)
    assert d.told(EVE)[-1] == ("state_sent",)


def test_observers_share_one_update():
    asked = []

    class Counted(Auction):
        @hook
        def view(self, viewer):
            asked.append(viewer)
            return super().view(viewer)

    def cost(watchers):
        d = subscribed(Counted, EVE)
        for number in range(watchers):
            d.join(f"watcher{number}@x/home")
            d.call(f"watcher{number}@x/home", "frivolity.subscribe")
        d.call(ANN, "game.bid", 1)
        asked.clear()
        outcome = d.happen(events.Called(BOB, "game.bid", [2]))
        (update,) = [e for e in outcome if isinstance(e, effects.Send) and e.method == UPDATE]
        assert len(update.recipients) == watchers + 1
        return len(asked)

    assert cost(20) == cost(0)


def test_a_large_update_comes_in_parts():
    class Large(Auction):
        @hook
        def view(self, viewer):
            return {"text": "x" * 150_000}

        def legal_moves(self, seat):
            return [Move("bid", amount) for amount in range(5000)]

    parts = [call[1] for call in subscribed(Large).burst(ANN) if call[0] == UPDATE]
    assert [part.get("more", False) for part in parts] == [True] * (len(MEMBERS) - 1) + [False]
    assert max(map(weight, parts)) < MAX_BYTES * 1.01


def test_rules_that_fail_to_list_their_moves_still_play():
    class Broken(Auction):
        def legal_moves(self, seat):
            return [1 / 0] if self.bids else super().legal_moves(seat)

    d = subscribed(Broken, ANN)
    assert d.call(ANN, "game.bid", 1) is None
    assert d.told(ANN)[-1][1]["moves"] == {}
    assert d.all(effects.Report)


@pytest.mark.parametrize("seed", range(10))
def test_a_subscriber_always_has_what_asking_would_give(seed):
    random, d = Random(seed), Driver(Auction)
    known = {jid: {} for jid in (ANN, BOB, EVE)}
    for jid in known:
        d.call(jid, "frivolity.subscribe")
    for _ in range(150):
        jid = random.choice(list(known))
        call = random.choice(
            [
                *[("ready",), ("game.bid", random.randint(1, 3)), ("game.take",)] * 4,
                ("sit", jid, random.choice("ab")),
                ("stand", jid),
                ("suspend_game",),
                ("kill_game", True),
            ]
        )
        d.call(jid, *call)
        d.happen(events.Allowed("seed"))
        if random.random() < 0.03:
            d.restart()
        for jid, members in known.items():
            told = d.told(jid)
            assert not told or told[-1][0] == UPDATE
            for method, *args in told:
                members |= args[0] if method == UPDATE else {}
            answers = {name: d.call(jid, f"frivolity.get_{name}") for name in MEMBERS}
            assert members == {k: v if isinstance(v, dict) else {} for k, v in answers.items()}


def test_the_rules_objection_is_known_before_anyone_is_ready():
    people = [f"p{number}@x/home" for number in range(5)]
    d = Driver(Werewolf, people)
    d.seat(*people[:4])
    assert d.call(people[4], "frivolity.get_objection") == {"tokens": d.call(people[0], "ready")}
    d.seat(*people)
    assert d.call(people[4], "frivolity.get_objection") == {}
