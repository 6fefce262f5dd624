"""A real table with no network, for testing a ruleset."""

import json
from collections import deque
from collections.abc import Mapping, Sequence
from random import Random
from typing import NoReturn

from frivolity.client.model import TableModel
from frivolity.game import Bot, Call, Game, Move, RandomBot
from frivolity.game.bot import decide, has_a_say
from frivolity.game.game import Position, Situation, moves_in
from frivolity.game.ruleset import Ruleset
from frivolity.protocol.states import AT_REST, IN_PLAY
from frivolity.protocol.values import Value, sendable
from frivolity.table import effects, events, snapshot, turns
from frivolity.table.handling import handle
from frivolity.table.simulation import Simulation
from frivolity.table.table import Policy, Table, Terms

REFEREE = "parlor@practice/table"


class PracticePlayer:
    """Someone at a `PracticeTable`. A call that the referee turns down raises its error."""

    def __init__(self, table: "PracticeTable", jid: str) -> None:
        self.jid = jid
        self.received: list[tuple[Value, ...]] = []
        """Every call from the referee since the last `told`, as `(method, *args)`."""
        self._table = table
        self._model = TableModel()

    @property
    def seat(self) -> str | None:
        player = self._table._table.players.get(self.jid)
        return player.seat if player else None

    @property
    def view(self) -> Value:
        """What the game's `view` shows this player, of the running game or else the last."""
        return self.call("frivolity.get_view")

    def call(self, method: str, *args: Value) -> Value:
        """Make any call, by its full name, and return the value inside its `ok`."""
        return self._table._happen(events.Called(self.jid, method, sendable(args)))

    def play(self, move: str | Move, *args: Value) -> None:
        """`play("mark", 4)` calls `game.mark(4)`. Configuration calls go the same way."""
        call = Call(move, *args) if isinstance(move, str) else move
        self.call(f"game.{call.name}", *call.args)

    def told(self) -> list[Call]:
        """The game's calls to this player since the last look."""
        received, self.received = self.received, []
        prefix = "game."
        return [Call(m.removeprefix(prefix), *a) for m, *a in received if m.startswith(prefix)]

    def recover(self) -> list[Call]:
        """The game's calls in a fresh burst. What was told before is dropped."""
        self.received = []
        self.call("volity.send_state")
        return self.told()

    def legal_moves(self) -> list[Move]:
        return moves_in(self.call("frivolity.get_moves"))

    def consult(self, bot: type[Bot] = RandomBot) -> Move | None:
        """What a bot would play here, knowing what this player has been told."""
        moves = self.legal_moves() if self._table.ruleset.lists_moves else []
        if not self.seat or (self._table.ruleset.lists_moves and not has_a_say(bot, moves)):
            return None
        return decide(bot, self._situation(self.seat, moves), self._table._random)

    def resign(self) -> None:
        self.call("frivolity.resign")

    def leave(self) -> None:
        self._table._happen(events.Departed(self.jid))

    def come_back(self) -> None:
        self._table._admit(self)

    def _situation(self, seat: str, moves: list[Move]) -> Situation:
        view = self.view if self._table.ruleset.has_view else None
        position = self._position if self._table.ruleset.has_no_secrets else None
        return Situation(seat, self._model.known_calls(), moves, (), view, position)

    def _position(self) -> Position:
        history: list[Value] = []
        while steps := self.call("frivolity.get_history", len(history))["steps"]:
            history += steps
        return Simulation(self._table.ruleset.game, history)

    def _receive(self, method: str, args: Sequence[Value]) -> None:
        self.received.append((method, *args))
        self._model.receive(method, sendable(args))


class PracticeTable:
    """A bug in the ruleset is raised where it happens, rather than becoming a fault."""

    _policy = Policy()

    def __init__(
        self, game: type[Game], seed: int = 0, *, terms: Mapping[str, Value] | None = None
    ) -> None:
        self.ruleset = Ruleset(game)
        self.players: dict[str, PracticePlayer] = {}
        """Everyone who has come to the table, bots included, by JID."""
        self.records: list[dict[str, Value]] = []
        """The record of each game that has ended."""
        self._random = Random(seed)
        self._table = Table(REFEREE, self.ruleset, self._policy)
        self._table.terms = Terms.parse(terms or {})
        self._stored = ""
        self._journal: list[str] = []
        self._happen(events.Rejoined({}))

    @property
    def state(self) -> str:
        return self._table.state.value

    @property
    def in_play(self) -> bool:
        return self._table.state in IN_PLAY

    @property
    def game(self) -> Game:
        """The running game, to look into, or to arrange a position in."""
        assert self._table.match, "no game is in progress"
        return self._table.match.game

    @property
    def turn(self) -> dict[str, Value]:
        """Who is waited for, and the clocks, as `frivolity.get_turn` shows them to everyone."""
        return turns.public(self._table)

    @property
    def winners(self) -> list[list[str]]:
        """The places of the last game to end."""
        return list(self.records[-1]["winners"])

    def join(self, name: str = "") -> PracticePlayer:
        """Bring a new player to the table, standing."""
        jid = f"{name or f'player{len(self.players) + 1}'}@practice/home"
        player = self.players[jid] = PracticePlayer(self, jid)
        self._admit(player)
        return player

    def sit(self, seat: str) -> PracticePlayer:
        """Bring a new player to the table and seat them."""
        player = self.join()
        player.call("volity.sit", player.jid, seat)
        return player

    def start(self, *seats: str, **options: Value) -> list[PracticePlayer]:
        """Fill these seats (by default, all), set the options, and start a game."""
        players = [self.sit(seat) for seat in seats or self.ruleset.seats]
        for key, value in options.items():
            players[0].play(*self.ruleset.options[key].set_by, value)
        for player in self.players.values():
            player.told()
        self.ready()
        return players

    def ready(self) -> None:
        """Every seated player gets ready, which starts a game or resumes a suspended one."""
        ended = len(self.records)
        for player in self._table.players.seated():
            self.players[player.jid].call("volity.ready")
            if self._table.state not in AT_REST or self.records[ended:]:
                break  # Eliminated seats are not waited for.

    def advance(self, seconds: float) -> None:
        """Let time pass. Each timer fires at its own moment."""
        end = self._table.now + seconds
        while (deadline := turns.next_deadline(self._table)) is not None and deadline <= end:
            self._happen(events.Ticked(), deadline)
        self._happen(events.Ticked(), end)

    def restart(self) -> None:
        """Rebuild the table from what a host would have stored, as after a crash."""
        occupants = {player.jid: player.is_bot for player in self._table.players.present()}
        stored, journal = json.loads(self._stored), map(json.loads, self._journal)
        self._table = snapshot.restore(REFEREE, self.ruleset, self._policy, stored, journal)
        self._happen(events.Rejoined(occupants))

    def _admit(self, player: PracticePlayer) -> None:
        self._happen(events.Arrived(player.jid))
        player.call("volity.send_state")

    def _happen(self, event: events.Event, now: float | None = None) -> Value:
        outcome: Value = None
        bugs = []
        pending = deque(handle(self._table, event, self._table.now if now is None else now))
        while pending:
            match pending.popleft():
                case effects.Reply() as reply:
                    outcome = reply.outcome
                case effects.AwaitBot(bot):
                    outcome = bot
                case effects.Send(recipients, method, args):
                    for jid in recipients:
                        self.players[jid]._receive(method, args)
                case effects.Save():
                    self._stored = json.dumps(snapshot.take(self._table))
                case effects.Append(_, number, entry):
                    self._journal[number:] = [json.dumps(entry.dump())]
                case effects.Conclude(_, record):
                    self.records.append(record)
                case effects.Authorize():
                    allowed = events.Allowed(seed=f"{self._random.getrandbits(128):x}")
                    pending += handle(self._table, allowed, self._table.now)
                case effects.Report(error):
                    bugs.append(error)
        self._run_bots()
        if bugs:
            self._raise(bugs[0])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _raise(self, bug: BaseException) -> NoReturn:
        raise bug.__cause__ or bug

    def _run_bots(self) -> None:
        """Bots come and go as they would on a host, but move only when a test has them move."""
        for jid in list(self._table.bots):
            if jid not in self.players:
                self.players[jid] = PracticePlayer(self, jid)
                self._admit(self.players[jid])
        for player in self._table.players.present():
            if player.is_bot and player.jid not in self._table.bots and not self._table.closed:
                self._happen(events.Departed(player.jid))
