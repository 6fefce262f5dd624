"""Small games that each have one fault, and a few that only look as if they had."""

import datetime
import itertools
import logging
import random
import time

from frivolity.game import (
    Bot,
    Call,
    Game,
    Move,
    NotYourTurn,
    Option,
    Refusal,
    hook,
    move,
    query,
    setting,
)


class Count(Game):
    """A sound game: add 1, 2 or 3 in turn, and reach 12 to win."""

    name = "Count"
    uri = "https://example.org/count"
    seats = ("a", "b")
    sentences = {"bad_amount": "Add 1, 2 or 3.", "not_now": "Not now.", "never": "Never."}

    def start(self):
        self.total = 0
        self.turn = "a"

    @move
    def add(self, seat: str, amount: int):
        if seat != self.turn:
            raise NotYourTurn
        self.vet(amount)
        self.total += amount
        self.turn = "b" if seat == "a" else "a"
        self.tell("added", seat, amount)
        self.then(seat)

    def vet(self, amount):
        if amount not in (1, 2, 3):
            raise Refusal("bad_amount")

    def then(self, seat):
        if self.total >= 12:
            self.finish(seat, self.turn)

    def legal_moves(self, seat):
        return [Move("add", amount) for amount in (1, 2, 3) if seat == self.turn]


class RaisesAtNine(Count):
    def then(self, seat):
        self.tell("ratio", 1 / (self.total - 9))
        super().then(seat)


class RaisesOnUnlistedMove(Count):
    def vet(self, amount):
        if not [False, True, True, True][abs(amount)] or amount < 0:
            raise Refusal("bad_amount")


class RaisesOnResume(Count):
    def resume(self):
        raise Refusal("too_late")


class RaisesOnTimer(Count):
    def start(self):
        super().start()
        self.set_timer("turn", 500)


class RaisesInQuery(Count):
    @query
    def hint(self, seat: str | None):
        return [Call("hint", self.best)]


class RaisesWithOptionAndThreeSeats(Count):
    seats = ("a", "b", "c", "d")
    fast = Option(False, "Fast")
    colour = Option("red", "Colour", choices=["red", "green", "blue"])

    def required_seats(self):
        return ["a", "b"]

    def start(self):
        assert not (self.fast and len(self.players) >= 3)
        super().start()

    def then(self, seat):
        if self.total >= 12:
            self.finish(self.players)


class Spins(Count):
    def then(self, seat):
        while self.total == 3:
            pass
        super().then(seat)


class NeverEnds(Count):
    def then(self, seat):
        pass


class Trapped(Count):
    """An opening of 3 and 3 puts the end out of reach."""

    def then(self, seat):
        if self.total == 6 and seat == "b" and not hasattr(self, "late"):
            self.total = -(10**9)
        if seat == "b":
            self.late = True
        super().then(seat)


class StuckAtSix(Count):
    def legal_moves(self, seat):
        return [] if self.total == 6 else super().legal_moves(seat)


class ListsTooMuch(Count):
    def vet(self, amount):
        super().vet(amount)
        if self.total == 3 and amount == 2:
            raise Refusal("not_now")


class ListsAnOptionalMoveItLacks(Count):
    def legal_moves(self, seat):
        return [*super().legal_moves(seat), Move("resign", optional=True)]


class Tally:
    """No `__eq__` and no `__dict__`."""

    __slots__ = ("marks",)

    def __init__(self):
        self.marks = []


class ChangesThenRefuses(Count):
    def start(self):
        super().start()
        self.tally = Tally()

    def vet(self, amount):
        self.tally.marks.append(amount)
        super().vet(amount)


class TellsThenRefuses(Count):
    def vet(self, amount):
        self.tell("trying", amount)
        super().vet(amount)


class ReadsTheClock(Count):
    """No replay made within the hour would differ."""

    def then(self, seat):
        self.tell("hour", int(time.time() // 3600))
        super().then(seat)


class ReadsTheDate(Count):
    def start(self):
        super().start()
        self.began = datetime.datetime.now()


class UsesGlobalRandom(Count):
    def start(self):
        super().start()
        self.lucky = random.choice([1, 2, 3])


class UsesItsOwnRandom(Count):
    def start(self):
        super().start()
        self.tell("lucky", random.Random().random())


class UsesSetOrder(Count):
    def start(self):
        super().start()
        self.tell("order", list({"north", "east", "south", "west", "up", "down"}))


class CountsInLegalMoves(Count):
    looks = 0

    def legal_moves(self, seat):
        self.looks += 1
        return super().legal_moves(seat)

    def then(self, seat):
        self.tell("looks", self.looks)
        super().then(seat)


class SendsNone(Count):
    def then(self, seat):
        self.tell("leader", seat if self.total < 3 else None)
        super().then(seat)


class ForgetsTheLoser(Count):
    def then(self, seat):
        if self.total >= 12:
            self.finish(seat)


class NeverStarts(Count):
    def check_setup(self):
        raise Refusal("never")


class Clumsy(Bot):
    name = "Clumsy"

    def choose(self, moves):
        return moves[3]


class HasAClumsyBot(Count):
    bots = (Clumsy,)


class ListsNothing(Count):
    legal_moves = Game.legal_moves


class Cards(Count):
    """Sound, though hands shrink to what the other seat was dealt, and then to nothing."""

    def start(self):
        super().start()
        self.hands = {"a": [1, 2, 3], "b": [1, 2]}
        for seat, hand in self.hands.items():
            self.tell("hand", hand, to=seat)
        self.tell("discards", [], to="a")
        self.tell("leader", "a", to="b")
        self.tell("leader", "a")

    def then(self, seat):
        del self.hands[seat][-1:]
        super().then(seat)

    def describe(self, viewer):
        yield from (Call("hand", hand) for hand in self.shown(viewer))
        yield from (Call("discards", []), Call("leader", "a"), Call("at", self.total, self.turn))

    def shown(self, viewer):
        return [self.hands[viewer]] if viewer else []


class ShowsEveryHand(Cards):
    def shown(self, viewer):
        return self.hands.values() if viewer else []


class ShowsTheWrongHand(Cards):
    def shown(self, viewer):
        return [hand for seat, hand in self.hands.items() if viewer and seat != viewer]


class ShowsObserversAHand(Cards):
    def shown(self, viewer):
        return [self.hands[viewer or "a"]]


class LeaksWhileSuspended(Cards):
    def shown(self, viewer):
        return self.hands.values() if self.suspended else super().shown(viewer)


class Tidy(Count):
    """Sound, though it logs, rolls dice, waits on a timer and puts things back before refusing."""

    def start(self):
        super().start()
        self.tally = Tally()
        self.turn = ""
        self.set_timer("opening", 30)

    def timer_expired(self, name):
        logging.getLogger(__name__).warning("the game is on")
        self.turn = self.random.choice(self.players)
        self.tell("opened", self.turn, self.now)

    def vet(self, amount):
        self.tally = Tally()
        super().vet(amount)


class IgnoresTheTurn(Count):
    @move
    def add(self, seat: str, amount: int):
        self.vet(amount)
        self.turn = seat
        super().add(seat, amount)


class CrashesOnOneNumber(Count):
    def vet(self, amount):
        if amount > 7 or amount < 0 or not [0, 1, 1, 1, 0, 0, 0][amount]:
            raise Refusal("bad_amount")


class CrashesOnADigitThatIsNoNumber(Count):
    @move
    def add(self, seat: str, amount: str):
        super().add(seat, int(amount) if amount.isdigit() else 0)

    def legal_moves(self, seat):
        return [Move("add", str(*each.args)) for each in super().legal_moves(seat)]


class CrashesOnACardNamedTwice(Count):
    @move
    def add(self, seat: str, cards: list[str]):
        hand = ["ace", "king"]
        if len(cards) != 2 or any(card not in hand for card in cards):
            raise Refusal("bad_amount")
        for card in cards:
            hand.remove(card)
        super().add(seat, 3)

    def legal_moves(self, seat):
        return [Move("add", ["ace", "king"])] if seat == self.turn else []


class LacksASentence(Count):
    sentences = {}


class LacksAnArgument(Count):
    sentences = {"bad_amount": "Add at most {0}."}


class SettingTakesNoArgument(Count):
    quick = Option(False, "Quick", key="fast")

    @setting
    def fast(self):
        self.quick = True


class SettingForgetsToAssign(SettingTakesNoArgument):
    @setting
    def fast(self, wanted: bool):
        pass


class NamesNoSetting(Count):
    fast = Option(False, "Fast", set_by="hurry")


class Viewed(Count):
    """Sound."""

    @hook
    def view(self, viewer):
        return {"total": self.total}

    @hook
    def waiting_for(self):
        return self.turn


class ViewCounts(Viewed):
    @hook
    def view(self, viewer):
        self.last_viewer = viewer
        return {"total": self.total}


class ViewRolls(Viewed):
    @hook
    def view(self, viewer):
        return {"luck": self.random.random()}


class ViewWavers(Viewed):
    looks = itertools.count()

    @hook
    def view(self, viewer):
        return {"looks": next(self.looks)}


class ViewHoldsASet(Viewed):
    @hook
    def view(self, viewer):
        return {"totals": {self.total}}


class WaitsForBoth(Viewed):
    @hook
    def waiting_for(self):
        return self.players


class RaisesOnAForfeit(Count):
    @hook
    def seat_forfeited(self, seat, reason):
        raise KeyError(reason)


class Spinning(Bot):
    name = "Spinning"

    def choose(self, moves):
        while moves:
            pass


class HasASpinningBot(Count):
    bots = (Spinning,)
