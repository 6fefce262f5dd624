"""The order in which sockets are written to."""

from frivolity.web.sockets import BULK_FROM, BULK_WRITES_PER_TURN, Outgoing


class Reactor(list):
    def callLater(self, seconds, action):
        self.append(action)

    def getWriters(self):
        return []

    def turn(self):
        self.pop(0)()


class Socket:
    heard = b""

    def flush(self, frames, backed_up):
        self.heard += frames


def test_a_crowd_holds_up_nobody_and_each_of_it_hears_all_in_order():
    outgoing, player = Outgoing(reactor := Reactor()), Socket()
    crowd = [Socket() for _ in range(BULK_FROM + 3 * BULK_WRITES_PER_TURN)]
    for socket in crowd:
        outgoing.post(socket, b"1")
    outgoing.post(player, b"p")
    reactor.turn()
    assert player.heard == b"\x81\x01p"
    assert sum(bool(each.heard) for each in crowd) == BULK_FROM + BULK_WRITES_PER_TURN

    outgoing.post(asker := crowd.pop(), b"a")
    for socket in [*crowd, asker]:
        outgoing.post(socket, b"2")
    reactor.turn()
    assert asker.heard == b"\x81\x011\x81\x01a\x81\x012"
    while reactor:
        reactor.turn()
    assert {each.heard for each in crowd} == {b"\x81\x011\x81\x012"}
