import pytest

from frivolity.bookkeeper.rating import NEWCOMER, ratings_after
from frivolity.game import BadValue, Move, NotYourTurn, RandomBot, Refusal, cards
from frivolity.games.spades import Spades
from frivolity.games.spades.bots import Planner, Steady
from frivolity.games.spades.deal import SEATS, Deal
from frivolity.kit import PracticeTable, check_game, duel
from tests.games.spades_strength import Greedy, leads

NORTH_SOUTH, EAST_WEST = ["north", "south"], ["east", "west"]


def arrange(hands, bids=(3, 3, 3, 3), won=(0, 0, 0, 0), **options):
    """North is to lead, with as many tricks to go as each hand has cards."""
    table = PracticeTable(Spades)
    players = table.start(**options)
    gone = [card for card in cards.DECK if card not in " ".join(hands).split()]
    table.game.deal = Deal(
        hands=dict(zip(SEATS, map(str.split, hands), strict=True)),
        turn="north",
        bids=dict(zip(SEATS, bids, strict=False)),
        won=dict(zip(SEATS, won, strict=True)),
        taken=[dict(zip(SEATS, gone[n : n + 4], strict=True)) for n in range(0, len(gone), 4)],
    )
    return table, players


def last_trick(bids, won, totals=(0, 0), bags=(0, 0), **options):
    """North takes it, on top of `won`."""
    table, players = arrange(["AH", "2H", "3H", "4H"], bids, won, **options)
    table.game.totals, table.game.bags = list(totals), list(bags)
    for player in players:
        player.play(*player.legal_moves())
    return table, players[0].view


def refusal(player, *move):
    with pytest.raises(Refusal) as raised:
        player.play(*move)
    return raised.value.tokens[0].removeprefix("game.")


def test_each_bids_once_from_the_dealers_left_and_a_side_bids_at_most_13():
    players = {each.seat: each for each in PracticeTable(Spades).start()}
    first = (SEATS.index(players["north"].view["dealer"]) + 1) % 4
    one, two, three, four = (players[seat] for seat in SEATS[first:] + SEATS[:first])
    with pytest.raises(NotYourTurn):
        two.play("bid", 3)
    with pytest.raises(BadValue):
        one.play("bid", 14)
    assert refusal(one, "play_card", one.view["hand"][0]) == "must_bid"
    one.play("bid", 9)
    two.play("bid", 0)
    assert refusal(three, "bid", 5) == "bid_too_high"
    three.play("bid", 4)
    four.play("bid", 13)
    assert refusal(one, "bid", 1) == "bidding_is_over"


def test_spades_are_trumps_and_can_be_led_once_one_is_played():
    _, (north, east, south, west) = arrange(["AH 2S", "3S 4C", "2H AS", "5C 6C"])
    assert refusal(north, "play_card", "2S") == "spades_not_broken"
    assert refusal(north, "play_card", "2H") == "unowned_card"
    north.play("play_card", "AH")
    east.play("play_card", "3S")
    assert refusal(south, "play_card", "AS") == "follow_suit"
    south.play("play_card", "2H")
    west.play("play_card", "5C")
    assert east.view["won"]["east"] == 1
    table, (north, *_) = arrange(["AH 2S", "3S 4C", "2H AS", "5C 6C"])
    table.game.deal.is_broken = True
    assert len(north.legal_moves()) == 2


@pytest.mark.parametrize(
    ("bids", "won", "bags", "totals", "bags_after"),
    [
        ((4, 3, 2, 3), (3, 3, 2, 4), (0, 0), [60, 61], [0, 1]),
        ((4, 3, 4, 1), (3, 3, 2, 4), (0, 0), [-80, 43], [0, 3]),
        ((4, 3, 2, 1), (3, 3, 2, 4), (9, 8), [60, -57], [9, 1]),
        ((5, 7, 0, 0), (4, 7, 0, 1), (0, 0), [150, -29], [0, 1]),
        ((0, 6, 0, 6), (0, 6, 0, 6), (0, 0), [1, 120], [1, 0]),
    ],
    ids=["made", "set", "tenth bag", "nil made and failed", "two nils"],
)
def test_what_a_deal_scores(bids, won, bags, totals, bags_after):
    _, view = last_trick(bids, won, bags=bags)
    assert (view["totals"], view["bags"], view["deal"]) == (totals, bags_after, 2)


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        ((440, 0), [NORTH_SOUTH, EAST_WEST]),
        ((440, 450), [EAST_WEST, NORTH_SOUTH]),
        ((-260, 0), [EAST_WEST, NORTH_SOUTH]),
        ((450, 440), None),
        ((439, 0), None),
    ],
)
def test_the_higher_side_wins_at_the_target_or_the_floor_and_a_tie_plays_on(totals, winners):
    table, _ = last_trick((4, 3, 2, 4), (3, 3, 2, 4), totals)
    assert table.in_play if winners is None else table.winners == winners


def gains(record):
    record = {**record, "parlor": "parlor@x", "end_time": "2026-01-01T00:00:00Z"}
    holders = {players[0]: seat for seat, players in record["seats"].items()}
    after = ratings_after(record, lambda player: None)
    return {holders[player]: round(it.rating - NEWCOMER.rating, 6) for player, it in after.items()}


def test_partners_gain_and_lose_rating_together():
    table, _ = last_trick((4, 3, 2, 4), (3, 3, 2, 4), (440, 0))
    gain = gains(table.records[0])
    assert gain["north"] == gain["south"] == -gain["east"] == -gain["west"] > 0


def test_a_game_that_a_forfeit_cuts_short_is_lost_by_that_side():
    class WithoutStandIns(Spades):
        bots = ()
        legal_moves = Spades.__base__.legal_moves

    table = PracticeTable(WithoutStandIns)
    players = {each.seat: each for each in table.start()}
    for _ in SEATS:
        players[table.game.deal.turn].play("bid", 3)
    players["east"].resign()
    assert table.winners == [NORTH_SOUTH, ["west"], ["east"]]
    gain = gains(table.records[0])
    assert gain["north"] == gain["south"] > 0 > gain["west"] == gain["east"]


def test_a_game_that_does_not_put_each_seat_on_one_side_does_not_load():
    with pytest.raises(TypeError, match="partner_seats"):
        PracticeTable(type("Odd", (Spades,), {"partner_seats": [NORTH_SOUTH]}))


@pytest.mark.parametrize(
    ("bot", "bids", "card"),
    [(Steady, (0, 4, 3, 4), "KH"), (Steady, (3, 4, 0, 4), "4H"), (Planner, (3, 4, 0, 4), "4H")],
)
def test_a_bot_covers_its_partners_nil_and_ducks_for_its_own(bot, bids, card):
    _, (north, east, south, _) = arrange(["9H 2C", "3H 3C", "KH 4H", "2H 5C"], bids, won=bids)
    north.play("play_card", "9H")
    east.play("play_card", "3H")
    assert south.consult(bot) == Move("play_card", card)


@pytest.mark.parametrize("rival", [RandomBot, Greedy])
def test_steady_and_its_partner_beat_simple_play(rival):
    assert sum(leads(Steady, rival, 20)) > 0


def test_a_duel_gives_the_bot_a_whole_side():
    assert list(duel.play(Spades, Steady, RandomBot, range(2))) == [("won", 1.0)] * 2


def test_the_check_finds_nothing():
    report = check_game(Spades, games=1)
    assert report.ok, report
