from random import Random

import pytest

from frivolity.game import by_score, cards, to_the_left


def test_a_deal_gives_sorted_hands_with_no_card_twice():
    hands = cards.deal(Random(1), ["a", "b", "c"], 7)
    assert [len(hand) for hand in hands.values()] == [7, 7, 7]
    assert len({card for hand in hands.values() for card in hand}) == 21
    assert all(hand == sorted(hand, key=cards.DECK.index) for hand in hands.values())


@pytest.mark.parametrize(
    ("trick", "allowed"), [([], ["2C", "10C", "AH"]), (["5C", "6H"], ["2C", "10C"])]
)
def test_a_hand_follows_the_suit_that_was_led(trick, allowed):
    assert cards.following(["2C", "10C", "AH"], trick) == allowed
    assert cards.following(["AH", "2D"], ["5C"]) == ["AH", "2D"]


@pytest.mark.parametrize(("trumps", "seat"), [("", "b"), ("S", "c"), ("H", "d"), ("D", "b")])
def test_a_trick_goes_to_the_highest_trump_or_else_of_the_lead(trumps, seat):
    assert cards.taker({"a": "9C", "b": "10C", "c": "2S", "d": "AH"}, trumps) == seat


def test_seats_go_round_and_are_placed_by_score():
    assert [to_the_left("abcd", "c", places) for places in (1, 2, -1)] == ["d", "a", "b"]
    scores = {"a": 5, "b": 9, "c": 5}
    assert by_score(scores) == [["b"], ["a", "c"]]
    assert by_score(scores, lowest_wins=True) == [["a", "c"], ["b"]]
