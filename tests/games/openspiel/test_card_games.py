"""The drawn card games' views, against what OpenSpiel itself says."""

import re

import pytest

from frivolity.game.ruleset import load_ruleset
from frivolity.games.openspiel.bridge.bot import Easy
from frivolity.games.openspiel.gin_rummy.melds import best_melds
from frivolity.kit import PracticeTable
from tests.games.openspiel.play import positions


def games(name, seeds=3, **options):
    """The game after each random move."""
    for seed in range(seeds):
        for match in positions(load_ruleset(f"openspiel:{name}").game, seed, 150, **options):
            yield match.game


def mover_of(game):
    (seat,) = game.waiting_for()
    return seat, game.view(seat), list(game.named_moves(game.player_of(seat)))


@pytest.mark.parametrize("is_lone", [False, True])
def test_euchres_trick_goes_to_whoever_openspiel_has_lead(is_lone):
    leads = []
    for game in games("euchre", 12, allow_lone_defender=is_lone):
        seat, view, moves = mover_of(game)
        if view["phase"] in ("discard", "play"):
            assert set(moves) <= set(view["hand"])
        if "last_trick" in view and not view["trick"]:
            leads.append(view["last_trick"]["winner"] == seat)
    assert len(leads) == 48 and all(leads)


def test_bridges_contract_tricks_and_dummy_are_openspiels():
    for game in games("bridge"):
        seat, view, moves = mover_of(game)
        assert bool(view["open"]) == (sum(view["counts"].values()) < 52)
        if view["open"]:
            (dummy,) = view["open"]
            assert set(moves) <= {*view["hand"], *view["open"][dummy]}
            bid, doubling = view["contract"]
            doubled = ["", " Doubled", " Redoubled"][doubling]
            assert f"{bid}{doubled} by {view['declarer'].title()}" in game.observation(seat)
            won = view["won"][dummy] + view["won"][view["declarer"]]
            assert f"Declarer tricks won: {won}\n" in game.observation(seat) or not won


def test_bridges_bots_stop_at_game():
    players = PracticeTable(load_ruleset("openspiel:bridge").game).start()
    view = players[0].view
    while not (view["declarer"] or "places" in view):
        mover = players[len(view["calls"]) % 4]
        mover.play("play", *mover.consult(Easy).args)
        view = mover.view
    assert view["contract"][0][0] in "1234"


def test_crazy_eights_shows_the_card_suit_and_stock():
    for game in games("crazy_eights", use_special_cards=True):
        _, view, moves = mover_of(game)
        assert f"Last suit: {view['suit']}" in game.position.state
        assert f"left in deck: {view['stock']}\n" in game.position.state
        assert view["stock"] + sum(view["counts"].values()) <= 51
        assert {move for move in moves if len(move) <= 3} <= set(view["hand"])


def test_gin_rummys_deadwood_is_openspiels():
    for game in games("gin_rummy"):
        seat, view, _ = mover_of(game)
        if len(view["hand"]) == 10 and not view["knocker"]:
            assert f"Deadwood={view['deadwood']}\n" in game.observation(seat)
    run = frozenset(["AS", "2S", "3S", "4S", "5S", "6S", "6C", "6D", "QH", "KH"])
    assert best_melds(run)[0] == 20


def test_cribbage_shows_the_last_deals_thirteen_cards():
    for game in games("cribbage", 1):
        seat, view, _ = mover_of(game)
        assert len(view["hand"]) == len(re.findall("Hand:(.*)", game.observation(seat))[0].split())
        if show := view["last_show"]:
            groups = [show["crib"], *show["hands"].values()]
            assert len({show["starter"]}.union(*groups)) == 13
    assert view["deal"] > 2
