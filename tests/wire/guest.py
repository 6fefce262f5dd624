"""A player at a table, as a test sees them."""

from twisted.internet import reactor, task

from frivolity.client.visit import Visit
from frivolity.protocol import jids
from frivolity.protocol.states import IN_PLAY

PATIENCE = 30


async def until(condition, patience=PATIENCE):
    """The first true result of `condition`."""
    deadline = reactor.seconds() + patience
    while not (result := condition()):
        assert reactor.seconds() < deadline, "waited in vain"
        await task.deferLater(reactor, 0.005)
    return result


class Guest(Visit):
    def __init__(self, player, room):
        super().__init__(player, room, jids.local(player.jid))
        self.calls = []
        """Every call from the referee, as `(method, *args)`."""
        self.chat = []
        self.has_ended = False

    @classmethod
    async def join(cls, player, room):
        guest = cls(player, room)
        guest.begin()
        await until(lambda: guest.is_current)
        return guest

    def heard(self, method, args):
        self.calls.append((method, *args))

    def said(self, nick, words):
        self.chat.append((nick, words))

    def ended(self):
        self.has_ended = True

    async def hear(self, method, *args):
        """Wait for a call that starts so, forget all up to it, and return its arguments."""
        wanted = (method, *args)
        call = await until(
            lambda: next((c for c in self.calls if c[: len(wanted)] == wanted), None)
        )
        del self.calls[: self.calls.index(call) + 1]
        return call[1:]


async def start_game(*guests):
    for guest in guests:
        await guest.ask("volity.ready")
    await until(lambda: all(guest.state in IN_PLAY for guest in guests))
