"""Whole games of Spades, each deal of which is also played in OpenSpiel.

docs/games/spades.md has the differences of rules, for which this allows.
"""

from random import Random

import pyspiel

from frivolity.games.spades import Spades
from frivolity.games.spades.deal import SEATS
from frivolity.games.spades.tactics import usual_bid
from frivolity.kit import PracticeTable

THEIRS = pyspiel.load_game("spades")
FIRST_BID = 52


def action(move):
    [value] = move.args
    return FIRST_BID + value if move.name == "bid" else card_action(value)


def card_action(card):
    return 13 * "CDHS".index(card[-1]) + "23456789TJQKA".index(card[0].replace("1", "T"))


def play_a_deal(game, random, is_sober):
    """Their first player is our first bidder. Sober bids reach the bags and the target."""
    first = SEATS.index(game.deal.turn)
    order, sides = SEATS[first:] + SEATS[:first], (first % 2, 1 - first % 2)
    before, state = list(game.totals), THEIRS.new_initial_state()
    # They read a side's bags from the last digit of its score, which is wrong below zero.
    theirs_before = [before[it] if before[it] >= 0 else game.bags[it] for it in sides]
    state.set_current_scores(theirs_before)
    for cards in zip(*(game.deal.hands[seat] for seat in order), strict=True):
        for card in cards:
            state.apply_action(card_action(card))

    while not state.is_terminal():
        deal = game.deal
        assert order[state.current_player()] == deal.turn
        ours = {action(move): move for move in game.legal_moves(deal.turn)}
        if deal.is_broken and not deal.trick:
            assert len(ours) == len(deal.hands[deal.turn])
            ours = {it: move for it, move in ours.items() if "S" not in move.args[0]} or ours
        assert sorted(ours) == state.legal_actions()
        is_usual = is_sober and deal.is_bidding
        chosen = FIRST_BID + usual_bid(deal) if is_usual else random.choice(sorted(ours))
        getattr(game, ours[chosen].name)(deal.turn, *ours[chosen].args)
        state.apply_action(chosen)

    added = [new - old for new, old in zip(state.get_current_scores(), theirs_before, strict=True)]
    assert [game.totals[it] - before[it] for it in sides] == added


def test_turns_moves_and_scores_are_openspiels(games):
    for seed in games:
        table, random = PracticeTable(Spades, seed), Random(seed)
        table.start(target=200)
        while not table.game.winners:
            play_a_deal(table.game, random, is_sober=seed % 2)
