"""A sound game with secrets, and games that each let one of them out."""

from frivolity.game import Call, Game, Move, Refusal, hook, move


class Auction(Game):
    """Both seats seal a bid of one of their cards, three times. The higher card scores."""

    name = "Auction"
    uri = "https://example.org/auction"
    seats = ("a", "b")
    sentences = {"not_held": "You do not hold that.", "theirs": "Your rival holds that."}

    def start(self):
        deck = self.random.sample(range(1, 13), 6)
        self.hands = {"a": deck[:3], "b": deck[3:]}
        self.bids, self.shown = {}, []
        self.deal()

    def deal(self):
        for seat, hand in self.hands.items():
            self.tell("hand", hand, to=seat)

    @move
    def bid(self, seat: str, card: int):
        self.vet(seat, card)
        self.hands[seat].remove(card)
        self.bids[seat] = card
        self.confirm(seat, card)
        if len(self.bids) == 2:
            self.shown.append(self.bids)
            self.tell("shown", self.bids)
            self.bids = {}
        if len(self.shown) == 3:
            self.finish(self.players)

    def vet(self, seat, card):
        if card not in self.hands[seat]:
            raise Refusal("not_held")

    def confirm(self, seat, card):
        self.tell("sealed", seat)
        self.tell("yours", card, to=seat)

    @hook
    def waiting_for(self):
        return [seat for seat in self.players if seat not in self.bids]

    def legal_moves(self, seat):
        return [Move("bid", card) for card in self.hands[seat]]

    def describe(self, viewer):
        yield Call("table", self.shown, sorted(self.bids))
        if viewer:
            yield Call("own", self.hands[viewer], self.bids.get(viewer, 0))


class Declared(Auction):
    @hook
    def hidden_from(self, viewer):
        others = [seat for seat in self.players if seat != viewer]
        return [(part, seat) for part in ("hands", "bids") for seat in others]


class Viewed(Declared):
    describe = Game.describe

    @hook
    def view(self, viewer):
        return {"hand": self.hands.get(viewer, []), "shown": self.shown, "sealed": list(self.bids)}


def rival(seat):
    return "b" if seat == "a" else "a"


class DealsAloud(Declared):
    def deal(self):
        for seat, hand in self.hands.items():
            self.tell("hand", seat, hand)


class ConfirmsAloud(Declared):
    def confirm(self, seat, card):
        self.tell("sealed", seat, card)


class TellsOfAHandLater(Declared):
    def confirm(self, seat, card):
        super().confirm(seat, card)
        self.tell("strength", sum(self.hands[rival(seat)]), to=seat)


class BurstHoldsTheBids(Auction):
    """This one is caught though it declares no secret."""

    def describe(self, viewer):
        yield from super().describe(viewer)
        yield Call("bids", self.bids)


class ViewHoldsTheBids(Viewed):
    @hook
    def view(self, viewer):
        return super().view(viewer) | {"sealed": self.bids}


class ViewHoldsAHand(Viewed):
    @hook
    def view(self, viewer):
        return super().view(viewer) | {"best": max(self.hands["a"], default=0)}


class ListsByTheRivalsHand(Viewed):
    waiting_for = Auction.waiting_for

    def legal_moves(self, seat):
        best = max(self.hands[rival(seat)], default=0)
        winning = [Move("bid", card) for card in self.hands[seat] if card > best]
        return winning or super().legal_moves(seat)


class RefusesByTheRivalsHand(Declared):
    def vet(self, seat, card):
        if card in self.hands[rival(seat)] and card not in self.hands[seat]:
            raise Refusal("theirs")
        super().vet(seat, card)


class TheBestHandLeads(Viewed):
    @hook
    def waiting_for(self):
        return max(super().waiting_for(), key=lambda seat: sum(self.hands[seat]))


class MisspellsASecret(Auction):
    @hook
    def hidden_from(self, viewer):
        return ["hnads"]


class Discards(Game):
    """Sound, though it keeps no note of the cards that are discarded face up."""

    name = "Discards"
    uri = "https://example.org/discards"
    seats = ("a", "b")
    sentences = Auction.sentences

    def start(self):
        self.hands = {seat: self.random.choices(range(3), k=4) for seat in self.players}
        for seat, hand in self.hands.items():
            self.tell("hand", hand, to=seat)

    @move
    def discard(self, seat: str, card: int):
        Auction.vet(self, seat, card)
        self.hands[seat].remove(card)
        self.tell("discarded", seat, card)
        if not self.hands["b"]:
            self.finish(self.players)

    @hook
    def waiting_for(self):
        return max(self.players, key=lambda seat: len(self.hands[seat]))

    def legal_moves(self, seat):
        return [Move("discard", card) for card in sorted(set(self.hands[seat]))]

    @hook
    def hidden_from(self, viewer):
        return [("hands", seat) for seat in self.players if seat != viewer]


class HoldsSets(Viewed):
    """Sound: the size of a hand is public, though other cards could make a smaller set."""

    def deal(self):
        self.hands = {seat: set(hand) for seat, hand in self.hands.items()}

    @hook
    def view(self, viewer):
        sizes = [len(hand) for hand in self.hands.values()]
        return super().view(viewer) | {"hand": sorted(self.hands.get(viewer, ())), "sizes": sizes}


class ConfirmsAnOpenBidAloud(ConfirmsAloud):
    def vet(self, seat, card):
        self.hands[seat].append(card)

    def legal_moves(self, seat):
        return [Move("bid", 5, example=True)]
