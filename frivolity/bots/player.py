"""A bot with an address of its own, at one table. Parlors and factories both run these."""

from collections.abc import Callable
from functools import partial

from frivolity.bots.autopilot import Autopilot
from frivolity.bots.move_choice import choose_move
from frivolity.bots.worker_pool import WorkerPool
from frivolity.client.player import Player
from frivolity.game.ruleset import load_ruleset
from frivolity.xmpp.links import Network


class BotPlayer(Player):
    role = "bot"

    def __init__(
        self,
        jid: str,
        network: Network,
        workers: WorkerPool,
        *,
        game: str,
        uri: str,
        room: str,
        referee: str,
        owner: str,
        pause: float,
        seconds: float,
        pilot: Callable[..., Autopilot] = Autopilot,
    ) -> None:
        """`pause` comes before each move, so people can follow; `seconds` bounds its thinking.

        `owner` is the account whose share of the workers it uses.
        """
        super().__init__(jid, network)
        ruleset = load_ruleset(game)
        bots = ruleset.bots
        # A stored table may name a bot that its ruleset has since dropped.
        uri = uri if uri in bots else next(iter(bots))
        think = partial(choose_move, workers, game, uri, seconds, owner)
        # A server lets an account's resources share a nick, and most clients then see only one.
        nick = f"{bots[uri].name} bot {jid.rpartition('bot')[2][-4:]}"
        self.visit = pilot(self, room, nick, referee, think, pause, ruleset, bots[uri])
        self.visit.begin()
