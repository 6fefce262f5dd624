import pytest

from frivolity.game import Call, Move, Refusal
from frivolity.games.hearts import Hearts, penalties
from frivolity.kit import PracticeTable

SEATS = S1, S2, S3, S4 = "Seat_1", "Seat_2", "Seat_3", "Seat_4"
SECRETS = {"receive_hand", "pass_accepted", "receive_pass"}
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
CLUBS, DIAMONDS, SPADES, HEARTS = ([rank + suit for rank in RANKS] for suit in "CDSH")


@pytest.fixture
def table():
    return PracticeTable(Hearts, seed=1)


def refusal(player, *call):
    """The tokens of a refusal, which must leave every view as it was and have a sentence."""
    before = player.recover()
    with pytest.raises(Refusal) as raised:
        player.play(*call)
    assert player.received == []
    assert player.recover() == before
    for token in raised.value.tokens:
        assert not token.startswith("game.") or token.removeprefix("game.") in Hearts.sentences
    return str(raised.value)


def hand_of(player):
    player.told()
    player.play("send_hand")
    (call,) = player.told()
    return call.args[0]


def play_first_moves(players, count):
    for _ in range(count):
        player = next(each for each in players if each.legal_moves())
        player.play(player.legal_moves()[0])


def arrange(table, *hands, **options):
    """The passing is over, and `Seat_1` is to lead."""
    players = table.start(**options)
    game = table.game
    game.hands = {seat: list(hand) for seat, hand in zip(SEATS, hands, strict=True)}
    game.yet_to_pass, game.turn = [], S1
    for player in players:
        player.told()
    return players


def test_configuration_is_announced_without_a_jid(table):
    player = table.sit(S1)
    assert player.recover() == [
        Call("supported_variants", ["standard", "omnibus"]),
        Call("game_end_score", 100),
        Call("variant", "standard"),
    ]
    for call in [("game_end_score", "25"), ("game_end_score", 25), ("variant", "omnibus")]:
        player.play(*call)
    assert player.told() == [Call("game_end_score", 25), Call("variant", "omnibus")]


@pytest.mark.parametrize(
    ("name", "value"),
    [("game_end_score", each) for each in (0, -5, "0", "", "-5", "5x", "²", "9" * 10, "9" * 5000)]
    + [("variant", "spot")],
    ids=lambda each: str(each)[:14],
)
def test_bad_configuration(table, name, value):
    tokens = refusal(table.sit(S1), name, value)
    assert tokens == f"game.invalid_configuration literal.{name} literal.{value}"


def test_the_start_deals_the_whole_deck_in_sorted_hands(table):
    dealt, deck = [], CLUBS + DIAMONDS + SPADES + HEARTS
    for player in table.start():
        *scores, hand, must_pass = player.told()
        assert scores == [Call("seat_score", seat, 0) for seat in SEATS]
        assert must_pass == Call("must_pass", "left", 3)
        assert hand == Call("receive_hand", [card for card in deck if card in hand.args[0]])
        assert len(hand.args[0]) == 13
        dealt += hand.args[0]
    assert sorted(dealt) == sorted(deck)


def test_the_calls_of_a_pass(table):
    players = table.start()
    table.game.hands = dict(zip(SEATS, (CLUBS, DIAMONDS, SPADES, HEARTS), strict=True))
    players[0].told()
    for number, passed in [(2, SPADES), (0, CLUBS), (3, HEARTS), (1, DIAMONDS)]:
        players[number].play("pass_cards", passed[:3])
    assert players[0].told() == [
        Call("seat_passed", S3),
        Call("pass_accepted", ["2C", "3C", "4C"]),
        Call("seat_passed", S1),
        Call("seat_passed", S4),
        Call("seat_passed", S2),
        Call("receive_pass", ["2H", "3H", "4H"]),
        Call("seat_played_card", S2, "2C"),
        Call("start_turn", S3),
    ]
    assert hand_of(players[1]) == ["3C", "4C", *DIAMONDS[3:]]


def test_passes_go_left_right_across_and_nowhere(table):
    players = table.start(game_end_score=1000)
    for direction, receiver in [("left", 1), ("right", 3), ("across", 2)]:
        assert players[0].told()[-1] == Call("must_pass", direction, 3)
        passed = hand_of(players[0])[:3]
        play_first_moves(players, 4)
        assert Call("receive_pass", passed) in players[receiver].told()
        play_first_moves(players, 51)
    must_pass, lead, turn = players[0].told()[-3:]
    assert must_pass == Call("must_pass", "hold", 0)
    assert (lead.name, lead.args[1], turn.name) == ("seat_played_card", "2C", "start_turn")
    assert refusal(players[0], "pass_cards", []) == "game.not_passing"
    play_first_moves(players, 51)
    assert players[0].told()[-1] == Call("must_pass", "left", 3)


def test_refusals_while_passing(table):
    player, *_ = table.start()
    a, b, c, *_ = hand_of(player)
    assert len(player.legal_moves()) == 286
    assert refusal(player, "play_card", "joker") == "game.no_play_during_passing"
    assert refusal(player, "pass_cards", ["joker"]) == "game.wrong_pass_count literal.3"
    assert refusal(player, "pass_cards", [a, b, "joker"]) == "game.unowned_card literal.joker"
    assert refusal(player, "pass_cards", [a, b, a]) == f"game.unowned_card literal.{a}"
    player.play("pass_cards", [a, b, c])
    assert refusal(player, "pass_cards", ["joker"]) == "game.not_passing"
    assert player.legal_moves() == []


def test_the_first_trick(table):
    first, second, third, fourth = arrange(
        table,
        ["2C", "3C", *DIAMONDS[:11]],
        ["4C", "KD", "AH", *SPADES[:10]],
        [*HEARTS[:12], "QS"],
        [*CLUBS[3:], "AD", "KS", "AS"],
    )
    first.play("play_card", "2C")
    assert refusal(third, "play_card", "joker") == "volity.not_your_turn"
    assert refusal(second, "play_card", "2H") == "game.unowned_card literal.2H"
    assert refusal(second, "play_card", "AH") == "game.follow_suit game.C"
    second.play("play_card", "4C")
    assert len(third.legal_moves()) == 13, "it holds nothing but points"
    third.play("play_card", "QS")
    fourth.play("play_card", "5C")
    assert first.told() == [
        Call("seat_played_card", S1, "2C"),
        Call("start_turn", S2),
        Call("seat_played_card", S2, "4C"),
        Call("start_turn", S3),
        Call("seat_played_card", S3, "QS"),
        Call("start_turn", S4),
        Call("seat_played_card", S4, "5C"),
        Call("seat_won_trick", S4, {S1: "2C", S2: "4C", S3: "QS", S4: "5C"}),
        Call("start_turn", S4),
    ]


def test_no_points_are_discarded_on_the_first_trick(table):
    first, second, *_ = arrange(table, CLUBS, ["2D", "QS", *HEARTS[:11]], [], [])
    first.play("play_card", "2C")
    assert refusal(second, "play_card", "QS") == "game.no_points_first_trick"
    assert refusal(second, "play_card", "2H") == "game.no_points_first_trick"
    assert second.legal_moves() == [Move("play_card", "2D")]


@pytest.mark.parametrize(("discard", "leads"), [("QS", ["2D"]), ("3H", ["2D", "2H"])])
def test_only_a_heart_breaks_hearts(table, discard, leads):
    players = arrange(table, ["10C", "2D", "2H"], ["9C"], ["QS", "3H"], ["AD"])
    assert refusal(players[0], "play_card", "2H") == "game.no_lead_hearts"
    for player, card in zip(players, ["10C", "9C", discard, "AD"], strict=True):
        player.play("play_card", card)
    assert players[0].legal_moves() == [Move("play_card", card) for card in leads]


def test_a_hand_of_hearts_may_lead_one_but_not_with_the_queen():
    assert penalties.playable(["2H", "AH"], [], broken=False) == ["2H", "AH"]
    assert penalties.playable(["QS", "AH"], [], broken=False) == ["QS"]


@pytest.mark.parametrize(
    ("taken", "standard", "omnibus"),
    [
        ([HEARTS[:4], ["QS", "JD"], HEARTS[4:], CLUBS], [4, 13, 9, 0], [4, 3, 9, 0]),
        ([HEARTS, ["QS"], ["JD"], []], [13, 13, 0, 0], [13, 13, -10, 0]),
        ([[*HEARTS, "QS"], ["JD"], [], []], [0, 26, 26, 26], [0, 16, 26, 26]),
        ([[], [], [], [*HEARTS, "QS", "JD"]], [26, 26, 26, 0], [26, 26, 26, -10]),
    ],
)
def test_scoring(taken, standard, omnibus):
    taken = dict(zip(SEATS, taken, strict=True))
    assert list(penalties.score(taken, omnibus=False).values()) == standard
    assert list(penalties.score(taken, omnibus=True).values()) == omnibus


def test_the_jack_can_keep_a_game_going(table):
    players = arrange(table, ["2S"], ["QS"], ["JD"], ["2H"], game_end_score=50, variant="omnibus")
    table.game.totals = {S1: 20, S2: 45, S3: 30, S4: 21}
    play_first_moves(players, 4)
    assert players[0].told()[-6:] == [
        *map(Call, ["seat_score"] * 4, SEATS, [20, 49, 30, 21]),
        Call("receive_hand", hand_of(players[0])),
        Call("must_pass", "right", 3),
    ]


def test_the_game_ends_when_a_total_reaches_the_limit(table):
    players = arrange(table, ["2S"], ["QS"], ["JD"], ["2H"], game_end_score=50)
    table.game.totals = {S1: 20, S2: 36, S3: 30, S4: 20}
    play_first_moves(players, 4)
    assert players[0].told()[-6:] == [
        Call("seat_won_trick", S2, {S1: "2S", S2: "QS", S3: "JD", S4: "2H"}),
        *map(Call, ["seat_score"] * 4, SEATS, [20, 50, 30, 20]),
        Call("winners", [S1, S4]),
    ]
    assert table.winners == [[S1, S4], [S3], [S2]]
    assert table.records[0]["game_uri"] == f"{Hearts.uri}?game_end_score=50&variant=standard"


def test_recovery_while_passing(table):
    first, second, *_ = table.start()
    hands = hand_of(first), hand_of(second)
    first.play("pass_cards", hands[0][:3])
    public = [
        *(Call("seat_score", seat, 0) for seat in SEATS),
        Call("passing_info", "left", 3, [S2, S3, S4]),
    ]
    assert first.recover()[3:] == [Call("receive_hand", hands[0][3:]), *public]
    assert second.recover()[3:] == [
        Call("receive_hand", hands[1]),
        Call("must_pass", "left", 3),
        *public,
    ]
    assert table.join().recover()[3:] == public


def test_recovery_lists_the_trick_in_the_order_played(table):
    players = arrange(table, ["3D", "4D"], ["5D", "6D"], ["7D", "8D"], ["9D", "10D"])
    play_first_moves(players, 6)
    assert players[1].recover()[3:] == [
        Call("receive_hand", ["6D"]),
        Call("seat_played_card", S4, "10D"),
        Call("seat_played_card", S1, "4D"),
        *(Call("seat_score", seat, 0) for seat in SEATS),
        Call("passing_info", "left", 3, []),
        Call("start_turn", S2),
    ]


def test_an_observer_hears_all_but_the_secrets(table):
    observer = table.join()
    players = table.start()
    play_first_moves(players, 60)
    observer.play("send_hand")
    public = observer.told()
    for player in players:
        assert [call for call in player.told() if call.name not in SECRETS] == public


def test_send_hand_answers_the_callers_seat_alone(table):
    first, second, *_ = table.start()
    dealt = first.told()[4]
    second.told()
    first.play("send_hand")
    assert (first.told(), second.told()) == ([dealt], [])


def test_changing_seats_in_a_suspension_shows_no_hand_until_play_resumes(table):
    first, second, third, _ = table.start()
    theirs = hand_of(second)
    first.call("volity.suspend_game")
    first.call("volity.sit", first.jid, S2)
    second.call("volity.sit", second.jid, S1)
    for player in (first, third):
        assert {call.name for call in player.recover()[3:]} == {"seat_score", "passing_info"}
    assert refusal(first, "send_hand") == "volity.game_not_in_progress"
    table.ready()
    assert Call("receive_hand", theirs) in first.told()
    assert third.told() == []


@pytest.mark.parametrize("moves", [2, 22, 57])
def test_a_restart_keeps_the_position(table, moves):
    players = table.start()
    play_first_moves(players, moves)
    before = [(player.recover(), player.legal_moves()) for player in players]
    table.restart()
    assert [(player.recover(), player.legal_moves()) for player in players] == before


def test_the_view_has_the_points_taken_and_the_last_trick(table):
    hands = ["2S", "2C"], ["QS", "3C"], ["JD", "4C"], ["2H", "5C"]
    players = arrange(table, *hands, variant="omnibus")
    play_first_moves(players, 1)
    for player, (card, _) in zip(players[1:], hands[1:], strict=True):
        player.play("play_card", card)
    view = table.join().view
    assert view["taken"] == {S1: 0, S2: 4, S3: 0, S4: 0}
    assert view["last_trick"] == {
        "deal": 1,
        "plays": [[S1, "2S"], [S2, "QS"], [S3, "JD"], [S4, "2H"]],
        "winner": S2,
        "points": 4,
    }
    assert players[0].view == view | {"hand": ["2C"], "received": []}


def test_passed_cards_show_only_once_everyone_has_passed(table):
    players = table.start()
    passed = players[0].view["hand"][:3]
    play_first_moves(players, 3)
    assert players[1].view["received"] == []
    play_first_moves(players, 1)
    assert players[1].view["received"] == passed


def shoot_the_moon(table, **options):
    players = arrange(table, ["AS"], ["QS"], ["2D"], ["2H"], **options)
    table.game.taken[S1] = HEARTS[1:]
    play_first_moves(players, 4)
    return players


def test_the_view_names_who_shot_the_moon(table):
    first, *_ = shoot_the_moon(table)
    points = {S1: 0, S2: 26, S3: 26, S4: 26}
    assert first.view["recent_deals"] == [{"deal": 1, "points": points, "moon": S1}]


def test_the_view_keeps_only_the_latest_deals(table):
    players = table.start(game_end_score=1000)
    for _ in range(10):
        table.game.hands = {S1: ["2S"], S2: ["3S"], S3: ["4S"], S4: ["2H"]}
        table.game.yet_to_pass, table.game.trick, table.game.turn = [], {}, S1
        play_first_moves(players, 4)
    assert [each["deal"] for each in players[0].view["recent_deals"]] == list(range(3, 11))
    assert players[0].view["totals"][S3] == 10
