"""Rules of thumb for bidding and play. They read no hand but that of the seat to move."""

from frivolity.game import cards
from frivolity.games.spades.deal import NIL, SEATS, TRICKS, TRUMPS, Deal, partner

TEN, JACK, QUEEN, KING, ACE = range(8, 13)
HONOURS = {
    ACE: (1, 1, 0.95, 0.9, 0.8, 0.7, 0.5),
    KING: (0.3, 0.75, 0.7, 0.55, 0.35, 0.15, 0),
    QUEEN: (0.05, 0.2, 0.35, 0.2, 0.05, 0, 0),
}
"""The chance that each takes a trick, in a side suit of one card, two cards and so on."""


def usual_bid(deal: Deal) -> int:
    hand, other = deal.hands[deal.turn], deal.bids.get(partner(deal.turn))
    if deal.highest_bid() == 0 or (other != NIL and _is_fit_for_nil(hand)):
        return NIL
    return max(1, min(round(_likely_tricks(hand)), deal.highest_bid()))


def _likely_tricks(hand: list[str]) -> float:
    trumps = [cards.rank(card) for card in reversed(cards.of_suit(TRUMPS, hand))]
    # A high trump wins if it has a lower one to give up for each that is higher.
    high = sum(rank >= JACK and ACE - rank < len(trumps) for rank in trumps[:3])
    tricks, ruffs = float(high), 0.0
    for suit in "CDH":
        held = cards.of_suit(suit, hand)
        chances = (HONOURS[rank] for rank in map(cards.rank, held) if rank in HONOURS)
        tricks += sum(each[min(len(held), len(each)) - 1] for each in chances)
        ruffs += max(2.4 - len(held), 0) * 0.8
    return tricks + max(0.9 * (len(trumps) - 3), min(ruffs, len(trumps) - high))


def _is_fit_for_nil(hand: list[str]) -> bool:
    for suit in cards.SUITS:
        ranks = [cards.rank(card) for card in cards.of_suit(suit, hand)]
        if suit == TRUMPS and (len(ranks) > 3 or any(rank > TEN for rank in ranks)):
            return False
        if any(rank > most for rank, most in zip(ranks, (5, TEN, QUEEN), strict=False)):
            return False
    return True


def usual_card(deal: Deal) -> str:
    allowed = sorted(deal.playable(), key=_strength)
    if len(allowed) == 1:
        return allowed[0]
    seat, trick = deal.turn, list(deal.trick.values())
    ally, leader = partner(seat), cards.taker(deal.trick, TRUMPS) if trick else ""
    winners = [card for card in allowed if cards.winning_card([*trick, card], TRUMPS) == card]
    losers = [card for card in allowed if card not in winners]
    is_last = len(trick) == len(SEATS) - 1

    def is_nil(other: str) -> bool:
        return deal.bids.get(other) == NIL and not deal.won[other]

    if is_nil(ally) and winners and (leader == ally or ally not in deal.trick):
        return winners[0] if leader == ally else max(winners, key=cards.rank)
    is_setting_nil = leader != ally and is_nil(leader)
    if is_nil(seat) or is_setting_nil or not _wants_tricks(deal):
        return losers[-1] if losers else allowed[-1 if is_last else 0]
    if leader == ally and (is_last or _is_master(deal.trick[ally], deal)):
        return allowed[0]
    masters = [card for card in winners if _is_master(card, deal)]
    if not trick:
        return (masters or allowed)[0]
    if not winners:
        return allowed[0]
    is_ruff = cards.suit(winners[0]) != cards.suit(trick[0])
    return (winners if is_last or is_ruff else masters or winners)[0]


def _strength(card: str) -> tuple[bool, int]:
    return cards.suit(card) == TRUMPS, cards.rank(card)


def _wants_tricks(deal: Deal) -> bool:
    """To make the contract, or while there are so few spare tricks that the others may fail."""
    side = (deal.turn, partner(deal.turn))
    is_short = sum(deal.won[seat] - deal.bids[seat] for seat in side) < 0
    others_need = sum(deal.bids[seat] - deal.won[seat] for seat in SEATS if seat not in side)
    return is_short or others_need > max(TRICKS - len(deal.taken) - 3, 0)


def _is_master(card: str, deal: Deal) -> bool:
    """Whether no higher card of its suit is unseen."""
    seen = {each for trick in (*deal.taken, deal.trick) for each in trick.values()}
    higher = (rank + cards.suit(card) for rank in cards.RANKS[cards.rank(card) + 1 :])
    return all(each in seen or each in deal.hands[deal.turn] for each in higher)
