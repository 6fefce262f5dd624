"""Measures the bots of Spades: `python -m tests.games.spades_strength BOT RIVAL DEALS`."""

import sys
from random import Random
from statistics import fmean, stdev

from frivolity.game import Bot, Move, RandomBot, cards
from frivolity.game.bot import decide
from frivolity.game.game import Situation
from frivolity.games.spades import Spades
from frivolity.games.spades.bots import Planner, Steady
from frivolity.games.spades.deal import PARTNERS
from frivolity.kit import PracticeTable


class Greedy(Bot):
    """Bids its aces, kings and long spades, and wins each trick that it can, cheaply."""

    name = "Greedy"

    def choose(self, moves):
        if not moves:
            return None
        hand, trick = self.view["hand"], [card for _, card in self.view["trick"]]
        if moves[0].name == "bid":
            high = sum(card[0] in "AK" for card in hand)
            tricks = high + max(len(cards.of_suit("S", hand)) - 3, 0)
            return Move("bid", min(max(tricks, 1), moves[-1].args[0]))
        allowed = sorted((it.args[0] for it in moves), key=lambda c: ("S" in c, cards.rank(c)))
        if not trick:
            return Move("play_card", max(allowed, key=cards.rank))
        winners = [card for card in allowed if cards.winning_card([*trick, card], "S") == card]
        return Move("play_card", (winners or allowed)[0])


def lead(bot, rival, seed, side):
    """By how much the bot's side outscores the other in one deal. A bag counts its share of 100."""
    table, random = PracticeTable(Spades, seed), Random(seed)
    table.start()
    game = table.game
    while not game.recent_deals:
        seat = game.waiting_for()
        situation = Situation(seat, [], game.legal_moves(seat), view=game.view(seat))
        move = decide(bot if seat in PARTNERS[side] else rival, situation, random)
        getattr(game, move.name)(seat, *move.args)
    worth = [total - 10 * bags for total, bags in zip(game.totals, game.bags, strict=True)]
    return worth[side] - worth[1 - side]


def leads(bot, rival, deals):
    """Each deal is played from both sides, so that the luck of the cards cancels."""
    return [fmean(lead(bot, rival, seed, side) for side in (0, 1)) for seed in range(deals)]


if __name__ == "__main__":
    bots = {bot.name: bot for bot in (Planner, Steady, Greedy, RandomBot)}
    found = leads(bots[sys.argv[1]], bots[sys.argv[2]], int(sys.argv[3]))
    print(f"{fmean(found):+.0f} ± {1.96 * stdev(found) / len(found) ** 0.5:.0f} points a deal")
