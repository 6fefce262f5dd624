"""Rulesets and bots from before a name had a meaning go on using it for themselves."""

import pytest

from frivolity.game import Bot, Call, Game, Move, NotYourTurn, Option, move
from frivolity.game.declarations import HOOKS
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from frivolity.protocol.errors import Fault
from tests.game.rulesets import Sealed

NAMES = [*HOOKS, "resign", "revision", "_stage", "_context", "_seats"]


class Released(Game):
    name, uri, seats = "Released", "urn:released", ("a", "b")

    def start(self):
        self.tell("began")

    def legal_moves(self, seat):
        return [Move("go")] if seat == "a" else []


def as_attribute(name):
    def go(self, seat: str):
        setattr(self, name, getattr(self, name, 6) + 1)
        self.tell("went", getattr(self, name), to=seat)

    return {"go": move(go)}


def as_member(name, member, read=lambda value: value):
    def go(self, seat: str):
        self.tell("went", read(getattr(self, name)), to=seat)

    return {"go": move(go), name: member}


def as_move(name):
    def own(self, seat: str):
        return 7

    return as_member(name, move(own), lambda method: method("a"))


USES = {
    "attribute": as_attribute,
    "constant": lambda name: as_member(name, 7),
    "method": lambda name: as_member(name, lambda self: 7, lambda method: method()),
    "option": lambda name: as_member(name, Option(7, "Seven")),
    "move": as_move,
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("name", NAMES)
def test_a_ruleset_keeps_its_own_use_of_a_name(name, use):
    table = PracticeTable(type("Own", (Released,), USES[use](name)))
    _, b = table.start()
    b.play("go")
    assert b.told() == [Call("began"), Call("went", 7)]
    if use == "move":
        b.play(name)
    table.restart()
    assert b.recover()[-2:] == [Call("began"), Call("went", 7)]
    assert table._table.match.waiting_for() == ("a",)


class WithMethod(Bot):
    def view(self):
        return 2

    def choose(self, moves):
        return Move("bid", self.view())


class WithAttribute(Bot):
    def start(self):
        self.view = 2

    def choose(self, moves):
        return Move("bid", self.view)


class WithProperty(WithAttribute):
    view = property(lambda self: 2)

    def start(self): ...


@pytest.mark.parametrize("bot", [WithMethod, WithAttribute, WithProperty])
def test_a_bot_keeps_its_own_use_of_a_name(bot):
    assert PracticeTable(Sealed).start()[0].consult(bot) == Move("bid", 2)


def test_a_move_added_to_a_shipped_game_can_still_be_made_out_of_turn():
    class Yielding(TicTacToe):
        @move
        def resign(self, seat: str):
            self.finish(self.turn, seat)

    table = PracticeTable(Yielding)
    _, o = table.start()
    with pytest.raises(NotYourTurn):
        o.play("mark", 0)
    o.play("resign")
    assert table.winners == [["x"], ["o"]]


def test_a_subclass_that_hides_more_does_not_inherit_a_shipped_games_view():
    class Blind(TicTacToe):
        def describe(self, viewer):
            return [Call("must_mark", self.turn)]

    x, o = PracticeTable(Blind).start()
    x.play("mark", 4)
    with pytest.raises(Fault, match="no view"):
        o.call("frivolity.get_view")


def test_a_subclass_of_a_shipped_game_keeps_its_own_order_of_turns():
    class Scramble(TicTacToe):
        @move
        def mark(self, seat: str, cell: int):
            self.turn = seat
            super().mark(seat, cell)

        def legal_moves(self, seat):
            return [Move("mark", cell) for cell in range(9) if cell not in self.board]

    table = PracticeTable(Scramble)
    _, o = table.start()
    for cell in range(3):
        assert Move("mark", cell) in o.legal_moves()
        o.play("mark", cell)
    assert table.winners == [["o"], ["x"]]


@pytest.mark.parametrize("name", ["legal_moves", "waiting_for"])
def test_a_subclass_of_a_shipped_game_still_has_its_turns_checked(name):
    own = {name: lambda self, seat: TicTacToe.legal_moves(self, seat)}
    x, o = PracticeTable(type("Own", (TicTacToe,), own)).start()
    with pytest.raises(NotYourTurn):
        o.play("mark", 0)
    x.play("mark", 0)
