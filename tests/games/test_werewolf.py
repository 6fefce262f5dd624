from collections import Counter
from random import Random

import pytest

from frivolity.game import Call, Refusal
from frivolity.games.werewolf import Werewolf
from frivolity.kit import PracticeTable

ROLES = ["villager", "werewolf", "seer", "warlock", "fool", "wolfsbane", "herbalist", "slayer"]
ROLES += ["priest", "granger"]
EVERY_ROLE = dict.fromkeys(ROLES[1:], 1) | {"werewolf": 2, "granger": 2}


class Village:
    """A game with the given roles in `seat1` and onwards. Seats go by number, and 0 observes."""

    def __init__(self, roles):
        roles = roles.split()

        class Stacked(Werewolf):
            def deal_roles(self):
                return dict(zip(self.players, roles, strict=True))

        self.table = PracticeTable(Stacked)
        self.players = [self.table.join(), *self.table.start(*Werewolf.seats[: len(roles)])]

    def __getitem__(self, number):
        return self.players[number]

    def select(self, *selections):
        for number, target in selections:
            self[number].play("select", seat(target))

    def hang(self, target):
        """Ends a day, and leaves nothing unread."""
        dead = self.table.game.eliminated
        for player in self.players[1:]:
            if player.seat not in (*dead, seat(target)) and self.table.game.eliminated == dead:
                player.play("select", seat(target))
        self.news()

    def news(self):
        return [player.told() for player in self.players]

    def views(self):
        return [player.recover()[len(ROLES) :] for player in self.players]

    def refusal(self, number, target):
        before = self.views()
        tokens = refusal(self[number].play, "select", seat(target))
        assert not any(self.news())
        assert self.views() == before
        return tokens

    def expected(self, number):
        return [move.args[0] for move in self[number].legal_moves() if not move.optional]


def seat(target):
    return f"seat{target}" if isinstance(target, int) else target


def seats(*numbers):
    return [seat(number) for number in numbers]


def refusal(function, *args):
    with pytest.raises(Refusal) as raised:
        function(*args)
    names = [token.removeprefix("game.") for token in raised.value.tokens]
    assert set(names) <= set(Werewolf.sentences)
    return " ".join(names)


def reveal(number, kind, role):
    return Call("reveal", seat(number), kind, role)


def died(number, cause, role):
    return Call("died", seat(number), cause, role)


def selected(number, target):
    return Call("selected", seat(number), seat(target))


DAY, NIGHT, NO_DEATHS = Call("phase", "day"), Call("phase", "night"), Call("no_deaths", "werewolf")


# Setup.


def test_villagers_are_whoever_is_left():
    table = PracticeTable(Werewolf)
    first = table.sit("seat1")
    assert first.recover() == [Call("role_count", role, int(role == "werewolf")) for role in ROLES]
    table.sit("seat9")
    table.sit("seat24")
    for count in (1, 1, 24):
        first.play("change_role_count", "seer", count)
    assert [call.args for call in first.told()] == [
        *[("villager", 1), ("villager", 2)],
        *[("seer", 1), ("villager", 1)],
        *[("seer", 24), ("villager", 0)],
    ]


@pytest.mark.parametrize(
    ("role", "count", "token"),
    [
        ("vampire", -1, "invalid_role"),
        ("villager", 25, "invalid_role_count"),
        ("seer", -1, "invalid_role_count"),
        ("villager", 3, "cannot_set_villager_count"),
    ],
)
def test_bad_role_counts(role, count, token):
    player = PracticeTable(Werewolf).sit("seat1")
    assert refusal(player.play, "change_role_count", role, count) == token


@pytest.mark.parametrize(
    ("players", "counts", "token"),
    [
        (4, {"werewolf": 9}, "need_min_players"),
        (5, {"werewolf": 0, "seer": 6}, "not_enough_players"),
        (5, {"werewolf": 0, "warlock": 5}, "not_enough_wolves"),
        (5, {"warlock": 4}, "not_enough_innocents"),
        (5, {"werewolf": 2, "warlock": 1, "fool": 1}, "too_many_wolves"),
        (5, {"fool": 1, "granger": 1}, "no_fool_without_seer"),
        (5, {"granger": 1}, "not_1_granger"),
    ],
)
def test_setups_that_make_no_game(players, counts, token):
    table = PracticeTable(Werewolf)
    assert refusal(lambda: table.start(*Werewolf.seats[:players], **counts)) == token


def test_the_roles_dealt_are_those_chosen_in_a_random_order():
    tables = [PracticeTable(Werewolf, seed) for seed in (1, 2)]
    for table in tables:
        table.start(*Werewolf.seats[::2], **EVERY_ROLE)
        assert Counter(table.game.roles.values()) == {"villager": 1, **EVERY_ROLE}
    assert tables[0].game.roles != tables[1].game.roles


def test_what_each_role_learns_at_the_start():
    roles = "werewolf werewolf warlock seer fool granger granger villager villager"
    news = Village(roles).news()
    assert news[0] == [DAY]
    assert news[1] == [reveal(1, "self", "werewolf"), reveal(2, "role", "werewolf"), DAY]
    assert news[7] == [reveal(7, "self", "granger"), reveal(6, "role", "granger"), DAY]
    assert news[8] == [reveal(8, "self", "villager"), DAY]
    truths = [reveal(number, "vision", role) for number, role in enumerate(roles.split(), 1)]
    for number, told in [(3, "warlock"), (4, "seer"), (5, "seer")]:
        own, vision, phase = news[number]
        assert (own, vision.args[1], phase) == (reveal(number, "self", told), "vision", DAY)
        assert vision.args[0] != seat(number)
        assert vision in truths or number == 5


# Day.


def test_a_day_needs_more_than_half_of_the_living():
    village = Village("werewolf seer fool villager villager villager")
    village.news()
    votes = [(1, 3), (2, 3), (4, 3), (4, ""), (5, 3), (6, 1), (6, 3)]
    village.select(*votes)
    calls = [*(selected(*vote) for vote in votes), died(3, "villager", "seer"), NIGHT]
    assert village.news() == [calls] * 7


def test_refusals():
    village = Village("werewolf werewolf slayer slayer priest seer granger granger villager")
    village.hang(9)
    assert village.refusal(9, "nowhere") == "no_dead_vote"
    assert village.refusal(7, 10) == "invalid_seat"
    assert village.refusal(7, 9) == "not_dead"
    assert {village.refusal(7, target) for target in (7, "pass", "")} == {"nothing_to_do"}
    assert {village.refusal(number, number) for number in (1, 3, 6)} == {"not_self"}
    assert village.refusal(1, 2) == "not_cohort werewolf"
    assert village.refusal(4, 3) == "not_cohort slayer"
    village.select((5, 5), *((number, "pass") for number in (1, 2, 3, 4, 6)))
    assert village.refusal(1, 9) == "not_dead"
    assert village.refusal(1, "pass") == "must_lynch"
    assert village.refusal(5, 5) == "not_self"
    assert village.refusal(1, 5) == "has_sanctuary"
    assert village.expected(1) == seats(2, 3, 4, 6, 7, 8)


# Night.


@pytest.mark.parametrize(
    ("wolf", "herbalist", "slayer", "priest", "dawn"),
    [
        ("pass", "pass", "pass", "pass", [NO_DEATHS, DAY]),
        (5, "pass", "pass", 4, [NO_DEATHS, DAY, Call("sanctuary", "seat4")]),
        (2, 2, "pass", "pass", [NO_DEATHS, DAY]),
        (2, 6, "pass", "pass", [died(2, "werewolf", "herbalist"), DAY]),
        (6, 6, 6, 6, [NO_DEATHS, died(6, "slayer", "villager"), DAY]),
        (6, 2, 5, 6, [died(6, "werewolf", "villager"), died(5, "slayer", "wolfsbane"), DAY]),
        (6, 2, 6, "pass", [died(6, "werewolf", "villager"), DAY]),
        (3, 2, 1, 1, [died(3, "werewolf", "slayer"), DAY, Call("sanctuary", "seat1")]),
        (4, 2, "pass", 6, [died(4, "werewolf", "priest"), DAY]),
        (5, 2, 4, 6, [NO_DEATHS, died(4, "slayer", "priest"), DAY]),
    ],
)
def test_what_a_night_comes_to(wolf, herbalist, slayer, priest, dawn):
    village = Village("werewolf herbalist slayer priest wolfsbane villager villager")
    village.hang(7)
    village.select((1, wolf), (2, herbalist), (3, slayer), (4, priest))
    assert village[0].told() == dawn


def test_a_night_waits_for_agreement_and_keeps_its_secrets():
    village = Village("werewolf werewolf werewolf seer seer warlock" + " villager" * 4)
    village.hang(3)
    village.select((4, 6), (5, "pass"), (6, 1), (1, 4), (2, 5))
    wolves = [selected(1, 4), selected(2, 5)]
    alone = [[selected(4, 6)], [selected(5, "pass")], [selected(6, 1)]]
    assert village.news() == [[], wolves, wolves, wolves, *alone, [], [], [], []]
    village.select((2, 4))
    dawn, news = [died(4, "werewolf", "seer"), DAY], village.news()
    assert news[0] == news[5] == news[10] == dawn
    assert news[3] == [selected(2, 4), *dawn]
    assert news[4] == [reveal(6, "vision", "warlock"), *dawn]
    assert news[6] == [reveal(1, "vision", "werewolf"), *dawn]


def test_a_fool_sees_any_role_but_never_a_seer():
    village = Village("werewolf seer fool wolfsbane villager")
    game = village.table.game
    visions = set()
    for _ in range(40):
        game.send_vision("seat3", "seat1")
        visions.add(game.visions["seat3"][-1]["role"])
    assert visions == {"werewolf", "fool", "wolfsbane", "villager"}


# Victory.


def test_the_village_wins_when_the_last_wolf_dies_though_a_warlock_lives():
    roles = "werewolf warlock seer fool villager"
    village = Village(roles)
    village.select((3, 1), (4, 1))
    village.news()
    village.select((5, 1))
    assert village[0].told() == [
        selected(5, 1),
        died(1, "villager", "werewolf"),
        *(reveal(number, "end", role) for number, role in enumerate(roles.split(), 1)),
        Call("win", "villager"),
    ]
    assert village.table.winners == [seats(3, 4, 5), seats(1, 2)]
    assert village.table.records[-1]["teams"] is True
    assert village.table.records[0]["game_uri"] == (
        "http://volity.org/games/werewolf/?werewolf=1&seer=0&warlock=0&fool=0&wolfsbane=0"
        "&herbalist=0&slayer=0&priest=0&granger=0"
    )


def test_the_wolves_win_at_parity_before_the_slayer_can_strike():
    village = Village("werewolf warlock slayer villager villager")
    village.hang(5)
    assert village.table.in_play, "a warlock is no wolf"
    village.select((2, "pass"), (3, 1), (1, 4))
    told = [call for call in village[0].told() if call.name != "reveal"]
    assert told == [died(4, "werewolf", "villager"), Call("win", "werewolf")]
    assert village.table.winners == [seats(1, 2), seats(3, 4, 5)]


def test_a_slayer_can_end_the_game():
    village = Village("werewolf slayer priest villager villager")
    village.hang(5)
    village.select((1, "pass"), (2, 1), (3, 3))
    assert village[0].told()[-1] == Call("win", "villager")


# Recovery.


@pytest.fixture
def midnight():
    village = Village("werewolf werewolf seer priest villager villager villager")
    village.hang(2)
    village.select((1, 5), (3, 1), (4, 4))
    village.hang(6)
    village.select((1, 3), (3, 7), (4, ""))
    village.news()
    return village


PUBLIC = [
    died(2, "villager", "werewolf"),
    died(5, "werewolf", "villager"),
    died(6, "villager", "villager"),
    NIGHT,
]


def test_recovery_by_night(midnight):
    views = midnight.views()
    assert views[0] == PUBLIC
    for wolf, fellow in [(1, 2), (2, 1)]:
        pack = [reveal(wolf, "self", "werewolf"), reveal(fellow, "role", "werewolf")]
        assert views[wolf] == [*pack, *PUBLIC, selected(1, 3)]
    assert views[4] == [reveal(4, "self", "priest"), *PUBLIC]
    assert views[5] == [reveal(5, "self", "villager"), *PUBLIC]
    assert views[3][0] == reveal(3, "self", "seer")
    assert views[3][1:-5].count(reveal(1, "vision", "werewolf")) == 1
    assert views[3][-5:] == [*PUBLIC, selected(3, 7)]


def test_recovery_by_day(midnight):
    midnight.select((4, 7), (7, 1))
    assert midnight.views()[0] == [
        *PUBLIC[:-1],
        died(3, "werewolf", "seer"),
        DAY,
        Call("sanctuary", "seat7"),
        selected(7, 1),
    ]


def test_a_suspension_hides_every_secret_and_a_resume_tells_them_again(midnight):
    views = midnight.views()
    midnight[7].call("volity.suspend_game")
    midnight[7].call("volity.sit", midnight[7].jid, "seat3")
    midnight[3].call("volity.sit", midnight[3].jid, "seat7")
    assert midnight.views() == [PUBLIC] * 8
    midnight.table.ready()
    news = midnight.news()
    assert [news[number] for number in (0, 1, 2, 4)] == [views[number] for number in (0, 1, 2, 4)]
    assert news[7][: len(views[3])] == views[3]
    assert news[3][: len(views[7])] == views[7]


def test_a_restart_keeps_the_position(midnight):
    views = midnight.views()
    midnight.table.restart()
    assert midnight.views() == views
    midnight.select((4, "pass"))
    assert midnight[0].told() == [died(3, "werewolf", "seer"), DAY]


def test_an_eliminated_seats_departure_disrupts_nothing(midnight):
    table = midnight.table
    midnight[5].leave()
    table.advance(1000)
    assert table.state == "active"
    midnight[3].leave()
    assert table.state == "disrupted"
    midnight.select((4, "pass"))
    assert table.state == "active", "the empty seat has just died"
    midnight[1].call("volity.suspend_game")
    for number in (1, 2, 4, 6, 7):
        midnight[number].call("volity.ready")
    assert table.state == "active"


# What is expected of a seat.


def test_by_day_the_minority_is_expected_to_give_way_once_all_have_voted():
    village = Village("werewolf" + " villager" * 6)
    village.select((1, 7), (2, 7), (3, 7), (4, 1), (5, 1), (6, 2))
    assert [village.expected(n) for n in range(1, 8)] == [[]] * 6 + [seats(1, 2, 3, 4, 5, 6)]
    village.select((7, 3))
    assert [village.expected(n) for n in range(1, 8)] == [[]] * 3 + [["seat7"]] * 3 + [["seat1"]]


def test_by_night_fellows_are_expected_to_join_the_newest_proposal():
    village = Village("werewolf " * 3 + "seer" + " villager" * 5)
    village.hang(9)
    assert village.expected(1) == seats(4, 5, 6, 7, 8, "pass")
    village.select((1, 5), (2, 5))
    assert [village.expected(n) for n in (1, 2, 3)] == [[], [], ["seat5"]]
    village.select((3, 6))
    assert [village.expected(n) for n in (1, 2, 3)] == [["seat6"], ["seat6"], []]
    village.select((2, 5))
    assert [village.expected(n) for n in (1, 2, 3)] == [[], [], ["seat5"]]
    assert village[5].legal_moves() == village[9].legal_moves() == []


@pytest.mark.parametrize("stubborn", [False, True])
@pytest.mark.parametrize(
    ("size", "counts", "games"),
    [
        (5, {}, 15),
        (6, {"priest": 2, "seer": 1}, 15),
        (9, {"werewolf": 3, "slayer": 2, "herbalist": 2}, 4),
        (12, EVERY_ROLE, 2),
        (24, EVERY_ROLE | {"werewolf": 4, "priest": 3}, 1),
    ],
)
def test_random_bots_finish_in_few_calls(size, counts, games, stubborn):
    """The stubborn player never gives way: by night it repeats itself, and by day it waits."""
    for seed in range(games):
        table, random = PracticeTable(Werewolf, seed), Random(seed)
        players = table.start(*Werewolf.seats[:size], **counts)
        while table.in_play:
            play_a_phase(table, players, players[0] if stubborn else None, random)
        assert sorted(table.winners[0] + table.winners[1]) == sorted(Werewolf.seats[:size])


def play_a_phase(table, players, mule, random):
    """All decide at once, so most moves reach a position other than the one that prompted them."""
    phase, calls, whim = table.game.phase, 0, None
    while True:
        moves = {player: move for player in players if (move := player.consult())}
        if mule in moves:
            if whim and phase == "day":
                del moves[mule]
            else:
                moves[mule] = whim = whim or moves[mule]
        assert moves, "stalled"
        for player in random.sample(list(moves), len(moves)):
            player.play(moves[player])
            calls += 1
            assert calls <= 4 * len(players)
            if not table.in_play or table.game.phase != phase:
                return


def test_the_view_keeps_votes_for_all_and_visions_for_their_seer():
    village = Village("werewolf seer fool priest villager villager villager")
    village.select((7, 1), (1, 7), (2, 7), (3, 7), (4, 7))
    village.select((1, "pass"), (2, 1), (3, 5), (4, 5))
    village.table.restart()
    votes = dict(zip(seats(7, 1, 2, 3, 4), seats(1, 7, 7, 7, 7), strict=True))
    hanging = {"seat": "seat7", "cause": "villager", "role": "villager", "votes": votes}
    for player in village.players:
        assert player.view["events"] == [
            {"day": 1, "kind": "death", **hanging},
            {"day": 1, "kind": "quiet"},
            {"day": 1, "kind": "sanctuary", "seat": "seat5"},
        ]
    assert village[2].view["visions"][1:] == [{"day": 1, "seat": "seat1", "role": "werewolf"}]
    assert [len(player.view["visions"]) for player in village.players] == [0, 0, 2, 2, 0, 0, 0, 0]


def test_the_view_shows_roles_and_night_choices_only_to_who_may_know():
    village = Village("werewolf werewolf seer fool villager villager villager")
    village.hang(7)
    village.select((1, 5), (3, 1))
    dead, wolves = {"seat7": "villager"}, dict.fromkeys(seats(1, 2), "werewolf")
    assert [(village[n].view["roles"], village[n].view["selections"]) for n in (0, 2, 3, 4)] == [
        (dead, {}),
        (dead | wolves, {"seat1": "seat5"}),
        (dead | {"seat3": "seer"}, {"seat3": "seat1"}),
        (dead | {"seat4": "seer"}, {}),
    ]


def test_the_final_view_shows_every_true_role():
    village = Village("werewolf seer fool villager villager")
    roles = dict(village.table.game.roles)
    village.select((2, 1), (3, 1), (4, 1))
    view = village[0].view
    assert (view["roles"], view["winning_side"], view["selections"]) == (roles, "villager", {})
