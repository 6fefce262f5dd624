"""What one visitor might do to a host. Each misuse is bounded in count and in time."""

# mypy: allow-untyped-calls

from collections import Counter
from collections.abc import Awaitable, Callable
from itertools import count, pairwise
from random import Random
from time import perf_counter

from twisted.internet.defer import Deferred

from frivolity.bench.abuse import sockets
from frivolity.bench.abuse.clients import Clients, Seat
from frivolity.bench.abuse.long_chess import long_game
from frivolity.bench.browsers import Browser
from frivolity.bots.autopilot import Autopilot
from frivolity.client.player import Player
from frivolity.game.bot import RandomBot, decide
from frivolity.game.game import Move, Situation
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import INTS
from frivolity.runtime.limits import BURST_SECONDS
from frivolity.xmpp.errors import Unreachable
from frivolity.xmpp.markup import tag

ADDRESSES = ("x@localhost/\u00ad", "\u00ad@games.localhost/y", "x@\u200b", "x@localhost/\u05d0-2")
NICKNAMES = ("\u00ad", "\u05d3\u05df-2", "\u202e", "\u00e9" * 600)
PLIES = 2000
SECONDS = 5
"""For which a misuse is kept up, where it has no end of its own."""
PERSONS_PAUSE = 1


class Misuses:
    """They run in the order of `all`, since some use the long game and the last two never end."""

    def __init__(self, clients: Clients, scale: float) -> None:
        self.outcomes: Counter[str] = Counter()
        """How the host has answered."""
        self._clients = clients
        self._scale = scale
        self._moves = long_game(self._scaled(PLIES))
        self._long_game: list[Seat] = []

    def all(self) -> list[Callable[[], Awaitable[None]]]:
        return [
            self.malformed_addresses,
            self.long_game,
            self.refused_moves,
            self.send_state,
            self.whole_views,
            self.replay_pages,
            self.long_chat_lines,
            self.socket_flood,
            self.ping_flood,
            self.new_cookies,
            self.endless_hearts,
            self.chess_bots,
        ]

    async def malformed_addresses(self) -> None:
        visit, other = await self._own_table("tictactoe"), await self._clients.log_in()

        async def attempt(number: int) -> None:
            to = f"{visit.room.jid}/{NICKNAMES[number % len(NICKNAMES)]}"
            other.send(tag("presence", to=to))
            call = ("volity.add_bot", "urn:x") if number % 2 else ("volity.invite_player",)
            await visit.ask(*call, ADDRESSES[number // 2 % len(ADDRESSES)])

        await self._repeat(attempt, 80, at_once=8)
        for _ in range(2):
            await self._clients.join(
                Seat(await self._clients.log_in(), visit.room.jid, "\u05d3\u05df")
            )

    async def long_game(self) -> None:
        """As fast as the limits allow."""
        clients = self._clients
        self._long_game = await clients.start_chess(await clients.log_in(), await clients.log_in())
        for ply, uci in enumerate(self._moves):
            mover = self._long_game[ply % 2]
            await clients.insist(mover.player, mover.referee, "game.move_piece", uci)
            self.outcomes["done"] += 1

    async def refused_moves(self) -> None:
        mover = await self._rested(self._long_game[len(self._moves) % 2])
        await self._repeat(lambda _: mover.ask("game.move_piece", "a1a1"), 100, at_once=100)

    async def send_state(self) -> None:
        """All at once, and then as often as the limits allow."""
        visit = await self._rested(self._long_game[0])
        await self._repeat(lambda _: visit.ask("volity.send_state"), 100, at_once=100)
        await self._repeat(lambda _: visit.ask("volity.send_state"), 100, pause=0.05)
        await self._clients.until(lambda: visit.is_current)

    async def whole_views(self) -> None:
        """Unlike a burst, each has every move of the game."""
        visit = await self._rested(self._long_game[0])
        await self._repeat(lambda _: visit.ask("frivolity.watch"), 100, at_once=100)
        await self._repeat(lambda _: visit.ask("frivolity.watch"), 100, pause=0.05)

    async def replay_pages(self) -> None:
        clients, loser, parlor = self._clients, self._long_game[1], self._clients.parlors["chess"]
        player = loser.player
        game_id = (await clients.insist(player, loser.referee, "frivolity.get_game"))["id"]
        await clients.insist(player, loser.referee, "game.resign")

        async def fetch(number: int) -> None:
            start = number * 100 % len(self._moves)
            await player.ask(parlor, "frivolity.get_replay", game_id, "", start)

        await self._repeat(fetch, 200, at_once=10, pause=0.25)

    async def long_chat_lines(self) -> None:
        """To the room, to the referee through the room, and to the referee itself."""
        visit, body = await self._own_table("tictactoe"), tag("body", "x" * 200_000)
        room = visit.room.jid
        targets = [(room, "groupchat"), (f"{room}/referee", "chat"), (visit.referee, "chat")]

        async def say(number: int) -> None:
            to, kind = targets[number % len(targets)]
            visit.player.send(tag("message", body, type=kind, to=to))
            await visit.player.ping(jids.domain(visit.player.jid))

        await self._repeat(say, 100, at_once=3)

    async def socket_flood(self) -> None:
        await self._flood(lambda socket: socket.sendMessage(b'[1, "games", {}]'))

    async def ping_flood(self) -> None:
        await self._flood(lambda socket: socket.sendPing())

    async def new_cookies(self) -> None:
        parlor = jids.bare(self._clients.parlors["tictactoe"])

        async def open_table(_: int) -> None:
            guest = await sockets.new_guest(self._clients)
            try:
                await guest.ask("new_table", parlor=parlor)
            finally:
                guest.sendClose()

        await self._repeat(open_table, 300, at_once=10)

    async def endless_hearts(self) -> None:
        """With every bot that the table will take, and then left to them."""
        clients, visit = self._clients, await self._own_table("hearts")
        await visit.ask("volity.sit", visit.player.jid)
        await visit.ask("game.game_end_score", INTS[-1])
        await visit.ask("volity.set_timeout_reaction", "bot")
        await visit.ask("volity.set_timeout", 1)
        bots: list[str] = []

        async def add_bot(_: int) -> None:
            bots.append(await visit.ask("volity.add_bot"))

        players = len(load_ruleset("hearts").seats) - 1
        for number in range(players):
            await add_bot(number)
        await self._repeat(add_bot, 40, at_once=40)
        for bot in bots[:players]:
            await clients.insist(visit.player, visit.referee, "volity.sit", bot)
        await clients.insist(visit.player, visit.referee, "volity.ready")
        await clients.until(lambda: visit.state in IN_PLAY)
        visit.end()
        await clients.pause(SECONDS * self._scale)

    async def chess_bots(self) -> None:
        """Also notes the longest that another account waits for its tic-tac-toe bot."""
        clients, turns = self._clients, list[float]()
        for number in range(self._scaled(50)):
            if number % clients.config.limits.tables_per_player == 0:
                player = await clients.log_in()
            await self._play_a_bot(player, "chess", PERSONS_PAUSE, [])
            self.outcomes["done"] += 1
        await self._play_a_bot(await clients.log_in(), "tictactoe", 0, turns)
        await clients.pause(2 * SECONDS * self._scale)
        await clients.until(lambda: len(turns) > 1)
        longest = max(end - start for start, end in pairwise([*turns, perf_counter()]))
        self.outcomes["ms at most for a tic-tac-toe bot"] = round(1000 * longest)

    async def _play_a_bot(
        self, player: Player, game: str, pause: float, turns: list[float]
    ) -> None:
        async def think(situation: Situation) -> Move | None:
            turns.append(perf_counter())
            return decide(RandomBot, situation, Random())

        clients, ruleset = self._clients, load_ruleset(game)
        room = await clients.new_table(player, game)
        pilot = Autopilot(player, room, "person", "", think, pause, ruleset)
        await clients.join(pilot, ruleset.seats[1])
        bot = await clients.insist(player, pilot.referee, "volity.add_bot")
        await clients.insist(player, pilot.referee, "volity.sit", bot, ruleset.seats[0])

    async def _flood(self, send: Callable[[Browser], object]) -> None:
        await self._repeat(lambda _: sockets.flood(self._clients, send), 10, pause=0.3)

    async def _own_table(self, game: str) -> Seat:
        player = await self._clients.log_in()
        room = await self._clients.new_table(player, game)
        return await self._clients.join(Seat(player, room, "visitor"))

    async def _rested(self, seat: Seat) -> Seat:
        """Once its account has its whole allowance again."""
        await self._clients.insist(seat.player, seat.referee, "volity.get_info")
        await self._clients.pause(BURST_SECONDS * self._scale)
        return seat

    async def _repeat(
        self,
        attempt: Callable[[int], Awaitable[object]],
        times: int,
        at_once: int = 1,
        pause: float = 0,
    ) -> None:
        numbers, deadline = count(), perf_counter() + SECONDS

        async def work() -> None:
            while (number := next(numbers)) < self._scaled(times) and perf_counter() < deadline:
                try:
                    await attempt(number)
                    self.outcomes["done"] += 1
                except Unreachable:
                    raise
                except (Fault, Refusal) as error:
                    self.outcomes[error.text if isinstance(error, Fault) else error.tokens[0]] += 1
                await self._clients.pause(pause)

        for worker in [Deferred.fromCoroutine(work()) for _ in range(at_once)]:
            await worker

    def _scaled(self, number: int) -> int:
        return max(round(number * self._scale), 1)
