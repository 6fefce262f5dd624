from random import Random

import pytest

from frivolity.game import Call, Move, RandomBot
from frivolity.game.bot import decide
from frivolity.game.game import Situation
from frivolity.games.hearts import Hearts
from frivolity.games.hearts.bots import Crafty, Ducker, Sitter, Slick
from frivolity.kit import PracticeTable

SEATS = S1, S2, S3, S4 = Hearts.seats
every_bot = pytest.mark.parametrize("bot", Hearts.bots)


def crafty_wins(games, end_score):
    """How often Crafty, in each seat in turn, takes first place alone from three random bots."""
    wins = 0
    for seed in range(games):
        table, seat = PracticeTable(Hearts, seed), SEATS[seed % 4]
        players = table.start(game_end_score=end_score)
        while table.in_play:
            for player in players:
                bot = Crafty if player.seat == seat else RandomBot
                if table.in_play and (move := player.consult(bot)):
                    player.play(move)
        wins += table.winners[0] == [seat]
    return wins


def abroad(bot, heard, seat=S1, refused=()):
    """A decision at a parlor that lists no moves."""
    return decide(bot, Situation(seat, heard, [], refused), Random(0))


def my_turn(hand, *trick):
    played = map(Call, ["seat_played_card"] * 3, SEATS[4 - len(trick) :], trick)
    return [Call("receive_hand", hand.split()), *played, Call("start_turn", S1)]


def test_the_bots_have_the_original_uris_and_crafty_is_the_default():
    assert list(PracticeTable(Hearts).ruleset.bots) == [
        f"http://games.staticcling.org:8088/hearts/bot/{name}"
        for name in ("crafty", "ducker", "slick", "sitterc")
    ]


def test_crafty_beats_random_play():
    assert crafty_wins(games=12, end_score=50) >= 8, "chance would give 3"


@pytest.mark.parametrize(
    ("bot", "heard", "card"),
    [
        (Sitter, my_turn("3D 9D AD", "10D"), "3D"),
        (Ducker, my_turn("3D 9D AD", "10D"), "9D"),
        (Slick, my_turn("9C JC QC JD", "2S"), "JD"),
        (Crafty, my_turn("3D 9D AD", "10D", "2D", "4D"), "AD"),
        (Crafty, my_turn("3D 9D AD", "10D", "2H", "4D"), "9D"),
        (Crafty, my_turn("2S QS KS", "AS"), "QS"),
        (Crafty, my_turn("JS QS", "2S", "3S", "4S"), "JS"),
        (Crafty, my_turn("AC QS AH", "2D"), "QS"),
        (Crafty, [Call("variant", "omnibus"), *my_turn("JD AD", "2D", "3D", "4D")], "JD"),
    ],
)
def test_styles_of_play(bot, heard, card):
    assert abroad(bot, heard) == Move("play_card", card)


@pytest.mark.parametrize("bursts", [0, 0.2])
def test_the_calls_alone_tell_a_bot_its_turn_and_a_legal_move(bursts):
    table, random = PracticeTable(Hearts, seed=3), Random(3)
    players = table.start(game_end_score=1000, variant="omnibus")
    heard = {seat: [] for seat in SEATS}
    while table.game.deals <= 4:
        player, bot = random.choice(list(zip(players, Hearts.bots, strict=True)))
        if random.random() < 0.1:
            player.play("send_hand")
        heard[player.seat] += player.told()
        if random.random() < bursts:
            heard[player.seat] = player.recover()
        if move := abroad(bot, heard[player.seat], player.seat):
            player.play(move)
        else:
            assert player.legal_moves() == []


@every_bot
def test_a_refused_card_is_not_tried_again(bot):
    heard, refused = my_turn("3D 9D 2H", "10D"), []
    for _ in range(3):
        refused.append(abroad(bot, heard, refused=refused))
    assert [move.args[0] for move in refused] in (["3D", "9D", "2H"], ["9D", "3D", "2H"])
    assert abroad(bot, heard, refused=refused) is None


@every_bot
def test_the_original_referees_bursts(bot):
    hand = Call("receive_hand", ["2D", "2S"])
    in_seat_order = [Call("seat_played_card", S1, "AD"), Call("seat_played_card", S4, "5S")]
    heard = [hand, *in_seat_order, Call("start_turn", S2)]
    assert abroad(bot, heard, S2) == Move("play_card", "2S")
    stale_turn = [hand, Call("passing_info", "left", 3, [S4]), Call("start_turn", S1)]
    assert abroad(bot, stale_turn) is None


@every_bot
def test_a_bot_that_joined_in_a_suspension_plays_from_the_listed_moves(bot):
    table = PracticeTable(Hearts)
    players = table.start(game_end_score=1)
    players[0].call("volity.suspend_game")
    for player in players:
        player.recover()
    table.ready()
    while table.in_play:
        player = next(each for each in players if each.legal_moves())
        player.play(player.consult(bot))
    assert table.records[0]["finished"]
