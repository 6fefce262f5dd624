"""Small rulesets for the tests of terms, with no `waiting_for` and no `view`."""

from frivolity.game import Game, Move, NotYourTurn, move


class Trio(Game):
    """Three seats take turns until one wins, and a seat may drop out."""

    name, uri, seats = "Trio", "urn:trio", ("a", "b", "c")

    def start(self):
        self.turn = "a"
        for seat in self.seats:
            self.tell("secret", seat, to=seat)

    @move
    def go(self, seat: str):
        if seat != self.turn:
            raise NotYourTurn
        self.pass_turn()

    @move
    def retire(self, seat: str):
        self.eliminate(seat)
        if seat == self.turn:
            self.pass_turn()

    @move
    def win(self, seat: str):
        self.finish(seat)

    def pass_turn(self):
        self.turn = self.seats[(self.seats.index(self.turn) + 1) % 3]
        if self.turn in self.eliminated:
            self.pass_turn()

    def legal_moves(self, seat):
        expected = [Move("go")] if seat == self.turn else []
        return [*expected, Move("retire", optional=True), Move("win", optional=True)]


class Namesake(Game):
    """Has a move `resign` and no `seat_forfeited`, so that move is no forfeit."""

    name, uri, seats = "Namesake", "urn:namesake", ("a", "b")

    def start(self):
        self.turn = "a"

    @move
    def go(self, seat: str):
        self.turn = "b" if seat == "a" else "a"

    @move
    def resign(self, seat: str):
        self.tell("sulked", seat)

    def legal_moves(self, seat):
        yield Move("resign", optional=True)
        if seat == self.turn:
            yield Move("go")


class Unlisted(Game):
    """Gives no way to tell whose turn it is."""

    name, uri, seats = "Unlisted", "urn:unlisted", ("a", "b")

    def start(self):
        pass

    @move
    def go(self, seat: str):
        pass
