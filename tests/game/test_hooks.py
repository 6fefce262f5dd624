import pytest

from frivolity.game import Game, Move, NotYourTurn, Option, Refusal, Revision, hook, move, setting
from frivolity.game.ruleset import Ruleset
from frivolity.games.tictactoe import TicTacToe
from frivolity.kit import PracticeTable
from tests.game.rulesets import Sealed
from tests.table.driver import ANN, BOB, Driver


def test_a_seat_that_is_not_waited_for_can_make_only_out_of_turn_moves():
    table = PracticeTable(Sealed)
    a, b, c = table.start()
    assert table._table.match.waiting_for() == ("a", "b", "c")
    for amount, player in enumerate((a, c, b)):
        player.play("bid", amount)
    assert table._table.match.waiting_for() == ("b",)
    assert (a.legal_moves(), b.legal_moves()) == ([], [Move("take")])
    with pytest.raises(NotYourTurn):
        a.play("take")
    with pytest.raises(Refusal, match="too_late"):
        a.play("bid", 9)


def test_by_default_the_game_waits_for_seats_with_a_move_that_is_not_optional():
    class Unhooked(Sealed):
        waiting_for = None

    table = PracticeTable(Unhooked)
    table.start()[1].play("bid", 1)
    assert table._table.match.waiting_for() == ("a", "c")


def test_a_misspelt_hook_is_refused():
    class Misspelt(Sealed):
        @hook
        def veiw(self, viewer): ...

    with pytest.raises(TypeError, match="not for veiw"):
        Ruleset(Misspelt)


def test_hooks_work_by_their_names():
    class Bare(First):
        def waiting_for(self):
            return "a"

        def view(self, viewer):
            return {"me": viewer or ""}

        def seat_forfeited(self, seat, reason):
            self.finish("a", "b", notes=f"{seat} {reason}")

    table = PracticeTable(Bare)
    a, b = table.start()
    with pytest.raises(NotYourTurn):
        b.play("score")
    a.play("score")
    assert b.view == {"me": "b"}
    b.resign()
    assert table.records[-1]["notes"] == "b resigned"


def test_a_subclass_keeps_the_turn_checks_whatever_it_overrides_or_adds():
    class Variant(TicTacToe):
        def waiting_for(self):
            return self.turn

        def legal_moves(self, seat):
            return [Move("skip")]

        @move
        def skip(self, seat: str): ...

    x, o = PracticeTable(Variant).start()
    for refused in (Move("mark", 0), Move("skip")):
        with pytest.raises(NotYourTurn):
            o.play(refused)
        x.play("skip")


@pytest.mark.parametrize("member", [property(lambda self: "a"), "a", lambda self, seat: seat])
def test_a_hook_that_cannot_be_called_is_refused(member):
    with pytest.raises(TypeError, match=r"make it a method waiting_for\(self\)"):
        Ruleset(type("Wrong", (First,), {"waiting_for": member}))


@pytest.mark.parametrize("member", [Option(1, "View"), move(lambda self, seat: None)])
def test_a_move_or_an_option_may_have_a_hooks_name(member):
    assert not Ruleset(type("Namesake", (First,), {"view": member})).has_view


def test_the_spelling_of_any_override_can_be_checked():
    class Checked(First):
        @hook
        def legal_moves(self, seat):
            return [Move("score")]

    assert PracticeTable(Checked).start()[0].legal_moves() == [Move("score")]


def test_set_by_takes_a_name_alone():
    class Sized(Sealed):
        size = Option(1, "Size", set_by="resize")

        @setting
        def resize(self, size: int):
            self.size = size

    table = PracticeTable(Sized)
    table.start(size=4)
    assert table.game.size == 4


class First(Game):
    name, uri, seats = "Score", "urn:score", ("a", "b")

    def start(self): ...

    @move
    def score(self, seat: str):
        self.tell("scored", 1)


class Second(First):
    revision = Revision(2)

    @move
    def score(self, seat: str):
        self.tell("scored", 1 if self.revision < 2 else 10)


@pytest.mark.parametrize(("began", "points"), [(First, 1), (Second, 10)])
def test_a_game_keeps_the_revision_that_it_began_with(began, points):
    d = Driver(began).start()
    d.call(ANN, "game.score")
    d.restart(Second)
    assert d.call(ANN, "game.score") is None
    assert d.told(BOB)[-1] == ("game.scored", points)


def test_a_game_of_a_later_revision_is_held():
    d = Driver(Second).start()
    d.restart(First)
    assert "revision 2" in d.table.hold
