from frivolity.game import Game, move


class Chatty(Game):
    name = "Chatty"
    uri = "urn:test:chatty"
    seats = ("a", "b")

    def start(self):
        pass

    @move
    def talk(self, seat: str, calls: int):
        for number in range(calls):
            self.tell("said", number)
