from collections import Counter

from frivolity.game import Move, RandomBot, random_bot
from frivolity.kit import PracticeTable
from tests.game.rulesets import Sealed


class Raiser(RandomBot):
    def interrupt(self, moves):
        return moves[-1] if self.view["bids"][self.seat] < 3 else None


def test_only_a_bot_with_the_hook_is_asked_when_all_its_moves_are_optional():
    a, _, _ = PracticeTable(Sealed).start()
    a.play("bid", 1)
    assert a.consult(RandomBot) is None
    assert a.consult(Raiser) == Move("bid", 3)
    a.play("bid", 3)
    assert a.consult(Raiser) is None


def test_a_random_bot_makes_the_optional_moves_that_it_is_given_in_turn_and_out():
    class Doubting(Sealed):
        def legal_moves(self, seat):
            optional = [Move("bid", 9, optional=True), Move("resign", optional=True)]
            return optional if seat in self.bids else [Move("take"), *optional]

    def choices(player):
        return Counter(repr(player.consult(random_bot(bid=0.25))) for _ in range(100))

    a, b, _ = PracticeTable(Doubting).start()
    a.play("bid", 1)
    for counts, otherwise in [(choices(a), "None"), (choices(b), "take()")]:
        assert counts.keys() == {"bid(9)", otherwise}
        assert 10 < counts["bid(9)"] < 40


def test_a_move_with_free_arguments_is_listed_by_an_example():
    class Free(Sealed):
        def legal_moves(self, seat):
            return [Move("bid", 7, example=True), Move("take", optional=True)]

    a, _, _ = PracticeTable(Free).start()
    assert a.call("frivolity.get_moves")["examples"] == ["bid"]
    assert [move.example for move in a.legal_moves()] == [True, False]
    assert a.consult() == Move("bid", 7)
