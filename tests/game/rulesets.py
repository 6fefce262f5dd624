"""Small games for the tests of the game API."""

from frivolity.game import Game, Move, Refusal, hook, move


class Sealed(Game):
    """Each seat bids in secret, and may change its bid. Then the highest bidder takes a prize."""

    name, uri, seats = "Sealed", "urn:sealed", ("a", "b", "c")
    sentences = {"too_late": "The bids are open."}

    def start(self):
        self.bids = {}
        self.prize = 0
        self.set_timer("bidding", 60)

    @property
    def is_open(self):
        return len(self.bids) == len(self.players)

    @hook
    def waiting_for(self):
        if self.is_open:
            return max(self.bids, key=self.bids.get)
        return set(self.players)

    @hook
    def view(self, viewer):
        bids = {seat: bid for seat, bid in self.bids.items() if self.is_open or seat == viewer}
        return {"bids": bids, "prize": self.prize}

    @move(out_of_turn=True)
    def bid(self, seat: str, amount: int):
        if self.is_open:
            raise Refusal("too_late")
        self.bids[seat] = amount
        if self.is_open:
            self.cancel_timer("bidding")
            self.tell("opened")

    @move
    def take(self, seat: str):
        self.prize = self.random.randint(1, 6)
        self.finish(seat, [each for each in self.players if each != seat])

    def legal_moves(self, seat):
        if self.is_open:
            return [Move("take")]
        return [Move("bid", amount, optional=seat in self.bids) for amount in (1, 2, 3)]

    def timer_expired(self, name):
        self.finish(self.players)
