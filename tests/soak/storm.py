"""Playing games at many tables while hosts and servers are killed and frozen."""

import signal
from collections import Counter, defaultdict
from itertools import cycle, islice
from random import Random

from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults

from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.store.records import ALL
from tests.soak.site import PATIENCE, sleep
from tests.soak.slow import SEATS, SlowGame
from tests.soak.witness import Orders, Witness

GLANCE = 0.05
MOVES_BETWEEN_FAULTS = 30
BOT_SHARE = 0.15
MOST_GAMES_AT_A_TABLE = 3

OPTIONS = {
    "rps": {"best_of": 3},
    "tictactoe": {},
    "hearts": {"game_end_score": 1},
    "backgammon": {"match_length": 1},
}
MIX = [*OPTIONS, "rps", "tictactoe", "rps", "tictactoe"]
"""The parties take these in turn, and each keeps to its game."""


class Storm:
    """Goes on until the games are played and the kills are done, or until a table is stuck."""

    def __init__(self, site, plan, progress):
        self.played = Counter()
        self.kills = Counter()
        self.freezes = Counter()
        self.longest_wait = self.sleeps = 0
        self.stuck = []
        self._testimony = defaultdict(dict)
        """By table and by the number of the game there, counting from 0."""
        self._site = site
        self._plan = plan
        self._progress = progress
        self._is_over = False
        self._moves = 0

    async def run(self):
        games = islice(cycle(MIX), self._plan.parties)
        parties = [
            self._party(game, Random(f"{self._plan.seed}:{n}")) for n, game in enumerate(games)
        ]
        parties += [
            self._slow_party(Random(f"{self._plan.seed}:slow:{n}"))
            for n in range(self._plan.slow_parties)
        ]
        tasks = [self._rage(Random(self._plan.seed)), *parties]
        await gatherResults(map(Deferred.fromCoroutine, tasks), consumeErrors=True)

    @property
    def testimony(self):
        """By game id. A game that the store does not know keeps its table and number."""
        ids, counts = {}, Counter()
        for game in reversed(self._site.store.finished_games(most=ALL)):
            ids[game.table_id, counts[game.table_id]] = game.id
            counts[game.table_id] += 1
        return {ids.get(key, str(key)): seats for key, seats in self._testimony.items()}

    async def _rage(self, random):
        plan = self._plan
        blows = [
            (strike, name)
            for name in (
                "host",
                "server",
                *(("second_host", "postgres") if self._site.postgres else ()),
            )
            for strike, kind in ((self._kill, "kills"), (self._freeze, "freezes"))
            for _ in range(getattr(plan, f"{name}_{kind}"))
        ]
        random.shuffle(blows)
        blows = list(islice(cycle(blows), plan.faults or len(blows)))
        moments = sorted(random.randrange(plan.games) for _ in blows)
        for (strike, name), moment in zip(blows, moments, strict=True):
            # Each waits for play to have resumed, while other tables may still be recovering.
            await self._reach(moment, self._moves + MOVES_BETWEEN_FAULTS)
            await sleep(random.uniform(0, 0.2))
            if self.stuck:
                break
            self._site.is_store_away = name == "postgres"
            await strike(name, random)
            if self._site.is_store_away:
                await self._site.open_store()
            self._progress.set_postfix(kills=self.kills.total(), freezes=self.freezes.total())
        await self._reach(plan.games)
        self._is_over = True

    async def _kill(self, name, random):
        victim = getattr(self._site, name)
        victim.kill()
        self.kills[name] += 1
        await sleep(random.uniform(2 * GLANCE, 0.5))
        victim.start()

    async def _freeze(self, name, random):
        victim = getattr(self._site, name)
        process = victim if name == "postgres" else victim.process
        process.send_signal(signal.SIGSTOP)
        self.freezes[name] += 1
        try:
            await sleep(random.uniform(0.5, self._plan.freeze_seconds))
        finally:
            process.send_signal(signal.SIGCONT)

    async def _reach(self, games, moves=0):
        while (self.played.total() < games or self._moves < moves) and not self.stuck:
            await sleep(GLANCE)

    async def _party(self, game, random):
        seats = load_ruleset(game).seats
        players = [await self._site.world.player() for _ in seats]
        while not self._is_over and (room := await self._open_table(game, players[0])):
            games = random.randint(1, MOST_GAMES_AT_A_TABLE)
            bot_seat = seats[-1] if random.random() < BOT_SHARE else None
            orders = [Orders(seats[0], games, OPTIONS[game], bot_seat)]
            orders += [Orders(seat, games, {}, None) for seat in seats[1:] if seat != bot_seat]
            witnesses = [
                Witness(player, room, each, Random(random.random()))
                for player, each in zip(players, orders, strict=False)
            ]
            for witness in witnesses:
                witness.begin()
            await self._watch(game, room, witnesses)
            for witness in witnesses:
                witness.end()
                for number, stretches in enumerate(witness.games):
                    self._testimony[jids.local(room), number][witness.orders.seat] = stretches

    async def _slow_party(self, random):
        players = [await self._site.world.player() for _ in SEATS]
        while not self._is_over and (room := await self._open_table("slow", players[0])):
            game = SlowGame(self._site.parlors["slow"], room, players, random)
            await game.play()
            self.sleeps += game.sleeps
            if not game.is_over:
                self.stuck.append(f"{room}: a slow game is stuck")
            elif game.has_begun:
                self._testimony[game.id, 0] = game.testimony
                self.played["slow"] += 1
                self._progress.update()

    async def _open_table(self, game, player):
        parlor, deadline = self._site.parlors[game], reactor.seconds() + PATIENCE
        while True:
            try:
                return await player.ask(parlor, "volity.new_table", timeout=3)
            except Fault as fault:
                if reactor.seconds() > deadline:
                    self.stuck.append(f"{parlor} opens no table: {fault}")
                    return None
                await sleep(0.25)

    async def _watch(self, game, room, witnesses):
        """Between games, a table may rightly close while an outage keeps its players away."""
        counted = moves = 0
        while True:
            await sleep(GLANCE)
            over = min(witness.games_over for witness in witnesses)
            self.played[game] += over - counted
            self._progress.update(over - counted)
            counted = over
            moved = sum(witness.moves for witness in witnesses)
            self._moves, moves = self._moves + moved - moves, moved
            waited = reactor.seconds() - max(witness.last_progress for witness in witnesses)
            self.longest_wait = max(self.longest_wait, waited)
            if over >= witnesses[0].orders.games:
                return
            if waited > 1 and not self._site.is_store_away and room not in self._site.tables(game):
                return
            if waited > PATIENCE:
                views = [(each.state.value, each.is_current, each.seats) for each in witnesses]
                bursts = min(each.bursts_since_move for each in witnesses)
                self.stuck.append(f"{room}: {game} is stuck after {bursts} bursts, in {views}")
                return
