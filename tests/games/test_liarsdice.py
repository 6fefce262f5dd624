import pytest

from frivolity.game import Call, Move, NotYourTurn, RandomBot, Refusal
from frivolity.games.liarsdice import LiarsDice
from frivolity.games.liarsdice.bots import Gambler
from frivolity.kit import PracticeTable
from frivolity.protocol.errors import Fault

S1, S2, S3, *_ = LiarsDice.seats


def arrange(*cups, **options):
    """Each cup is a string of faces, and `seat1` is to open."""
    table = PracticeTable(LiarsDice)
    players = table.start(*LiarsDice.seats[: len(cups)], **options)
    game = table.game
    game.cups = {seat: list(map(int, cup)) for seat, cup in zip(game.players, cups, strict=True)}
    game.dice_left = {seat: len(cup) for seat, cup in game.cups.items()}
    game.turn = S1
    return table, *players


def refusal(player, *move):
    with pytest.raises(Refusal) as raised:
        player.play(*move)
    token, *_ = raised.value.tokens
    assert token.removeprefix("game.") in LiarsDice.sentences
    return str(raised.value)


def test_any_two_seats_make_a_game_and_one_does_not():
    table = PracticeTable(LiarsDice)
    second = table.sit(S2)
    with pytest.raises(Refusal, match="need_two_players"):
        table.ready()
    table.sit("seat6")
    second.play("dice_each", 3)
    table.ready()
    assert second.view["dice_left"] == {S2: 3, "seat6": 3}


def test_each_seat_sees_only_its_own_cup():
    table = PracticeTable(LiarsDice)
    observer, players = table.join(), table.start()
    for player in players:
        cup = table.game.cups[player.seat]
        assert len(cup) == 5
        assert player.told() == [Call("view", observer.view | {"cup": cup})]
    assert observer.view["cup"] == []


def test_a_bid_must_raise_the_count_or_the_face():
    _, first, second = arrange("23", "45")
    assert refusal(first, "challenge") == "game.no_bid"
    with pytest.raises(NotYourTurn):
        second.play("bid", 1, 2)
    first.play("bid", 3, 5)
    for count, face in [(3, 5), (3, 4), (2, 6)]:
        assert refusal(second, "bid", count, face) == "game.too_low"
    assert refusal(second, "bid", 4, 1) == "game.ones_are_wild"
    assert refusal(second, "bid", 5, 2).startswith("game.too_many")
    raises = [Move("bid", 3, 6), *(Move("bid", 4, face) for face in range(2, 7))]
    assert second.legal_moves() == [*raises, Move("challenge")]
    second.play("bid", 4, 6)
    assert first.legal_moves() == [Move("challenge")]


@pytest.mark.parametrize("bid", [(0, 2), (-1, 2), (1, 0), (1, 7)])
def test_a_senseless_bid_is_fault_606(bid):
    _, first, _ = arrange("23", "45")
    with pytest.raises(Fault, match="606"):
        first.play("bid", *bid)


@pytest.mark.parametrize(
    ("bid", "wild_ones", "found", "loser"),
    [
        ((4, 4), True, 4, S2),
        ((5, 4), True, 4, S1),
        ((3, 4), False, 2, S1),
        ((2, 1), False, 2, S2),
    ],
)
def test_a_challenge_shows_all_cups_and_costs_a_die(bid, wild_ones, found, loser):
    table, first, second, third = arrange("14", "24", "16", wild_ones=wild_ones)
    first.play("bid", *bid)
    second.play("challenge")
    view = third.view
    assert view["showdown"]["cups"] == {S1: [1, 4], S2: [2, 4], S3: [1, 6]}
    assert (view["showdown"]["found"], view["showdown"]["loser"]) == (found, loser)
    assert (view["round"], view["turn"], view["bids"]) == (2, loser, [])
    assert view["dice_left"] == {S1: 2, S2: 2, S3: 2, loser: 1}
    assert len(table.game.cups[loser]) == 1


def test_only_each_seats_latest_bid_is_shown():
    _, first, second = arrange("23", "45")
    for count, player in enumerate([first, second, first], 1):
        player.play("bid", count, 2)
    assert [(bid["seat"], bid["count"]) for bid in first.view["bids"]] == [(S2, 2), (S1, 3)]


def test_a_seat_with_no_dice_is_passed_over_and_placed_by_when_it_went():
    table, first, second, third = arrange("2", "3", "4")
    first.play("bid", 1, 6)
    second.play("challenge")
    assert (table.game.eliminated, first.view["turn"], first.view["cup"]) == ((S1,), S2, [])
    table.game.cups = {S2: [3], S3: [4]}
    second.play("bid", 1, 3)
    third.play("bid", 2, 3)
    second.play("challenge")
    assert table.winners == [[S2], [S3], [S1]]
    assert (first.view["turn"], first.view["showdown"]["loser"]) == ("", S3)


def test_the_others_play_on_when_a_seat_resigns():
    table, first, second, third = arrange("22", "33", "44")
    first.play("bid", 6, 2)
    second.call("frivolity.resign")
    view = first.view
    assert (view["dice_left"], view["bids"], view["turn"]) == ({S1: 2, S2: 0, S3: 2}, [], S3)
    third.call("frivolity.resign")
    assert table.winners == [[S1], [S3], [S2]]


def test_the_bot_challenges_an_impossible_bid_and_never_a_sure_one():
    _, first, second = arrange("22", "345")
    first.play("bid", 3, 6)
    assert {second.consult(Gambler).name for _ in range(10)} == {"challenge"}
    _, first, second = arrange("22", "166")
    first.play("bid", 3, 6)
    assert {second.consult(Gambler).name for _ in range(10)} == {"bid"}


def test_the_bot_opens_in_several_ways():
    _, first, _ = arrange("22356", "12345")
    assert len({repr(first.consult(Gambler)) for _ in range(20)}) > 3


class Cautious(RandomBot):
    """Makes the lowest bid, and challenges one of over a third of the dice."""

    def choose(self, moves):
        bids, in_play = self.view["bids"], sum(self.view["dice_left"].values())
        return moves[-1] if bids and 3 * bids[-1]["count"] > in_play else moves[0]


@pytest.mark.parametrize("opponent", [RandomBot, Cautious])
def test_the_bot_beats_simple_play(opponent):
    wins = 0
    for seed in range(20):
        table = PracticeTable(LiarsDice, seed)
        first, second = table.start(S1, S2)
        while table.in_play:
            player, bot = (first, Gambler) if table.game.turn == S1 else (second, opponent)
            player.play(player.consult(bot))
        wins += table.winners[0] == [S1]
    assert wins >= 15
