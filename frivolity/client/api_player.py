"""A bot that plays one game at a site, through the API: at any number of tables at once."""

import json
import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from urllib.parse import quote

from frivolity.client.api import ApiClient, Refused, Stopped
from frivolity.game.bot import RandomBot, decide, has_a_say
from frivolity.game.game import Bot, Call, Context, Move, Situation, checked, moves_in
from frivolity.game.ruleset import Ruleset
from frivolity.game.search import SearchBot
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table.simulation import Simulation
from frivolity.table.table import BOT_SHARE

AFTER_A_REFUSAL = 0.1
"""Seconds in which a newer view may come, if the move was refused for being late."""
WHEN_STUCK = 2
KEPT_ROOM = 60
"""Seconds for which an accepted challenge counts as a game, while its other players decide."""
MAX_REFUSALS = 60

log = logging.getLogger(__name__)


class ApiPlayer:
    """It keeps nothing that the site does not tell it again, so either can restart."""

    def __init__(
        self, site: ApiClient, game: str, ruleset: Ruleset, bot: type[Bot], most_games: int
    ) -> None:
        self._site = site
        self._game = game
        self._new_seat = partial(_Seat, site, ruleset, bot)
        self._most_games = most_games
        self._seats: dict[str, _Seat] = {}
        self._challenges: list[str] = []
        """Those that wait for room."""
        self._accepted: dict[str, float] = {}
        """When, for those that have yet to start."""

    def run(self) -> None:
        """Until the client is stopped. Raises `Refused` if the site will not have its token."""
        try:
            log.info("Playing %s as %s", self._game, self._site.request("GET", "/me")["name"])
            for event in self._site.lines("/me/stream"):
                if event and event.get("game") == self._game and "table" in event:
                    self._hear(event["event"], event["table"])
                self._accept_what_fits()
        except Stopped:
            return
        finally:
            self._site.stopped.set()

    def _hear(self, event: str, table: str) -> None:
        if event in ("challenge", "start", "cancel", "end"):
            self._challenges = [each for each in self._challenges if each != table]
            self._accepted.pop(table, None)
        if event == "challenge":
            self._challenges.append(table)
        elif event in ("start", "turn") and (
            table not in self._seats or self._seats[table].is_over
        ):
            self._seats[table] = self._new_seat(table)
            self._seats[table].begin()

    def _accept_what_fits(self) -> None:
        now = time.monotonic()
        self._seats = {table: seat for table, seat in self._seats.items() if not seat.is_over}
        self._accepted = {table: at for table, at in self._accepted.items() if at > now - KEPT_ROOM}
        while self._challenges and len(self._seats) + len(self._accepted) < self._most_games:
            self._accepted[table := self._challenges.pop(0)] = now
            _in_background(partial(self._accept, table))

    def _accept(self, table: str) -> None:
        try:
            self._site.request("POST", f"/tables/{quote(table)}/accept")
        except Refused as refusal:
            log.warning("Table %s could not be accepted: %s", table, refusal)


class _Seat:
    """One thread follows the table, so that the other always thinks about its latest view."""

    def __init__(self, site: ApiClient, ruleset: Ruleset, bot: type[Bot], table: str) -> None:
        self.is_over = False
        self._site = site
        self._ruleset = ruleset
        self._bot = bot
        self._table = table
        self._path = f"/tables/{quote(table)}"
        self._view: Value = None
        self._changed = threading.Condition()
        self._history: list[Value] = []

    def begin(self) -> None:
        _in_background(self._follow)
        _in_background(self._play)

    def _follow(self) -> None:
        try:
            for view in filter(None, self._site.lines(f"{self._path}/stream")):
                if view["state"] == State.SETUP and not view["reserved"]:
                    ending = (view["game"] or {}).get("ending") or {}
                    places = " > ".join(" = ".join(each) for each in ending.get("winners", ()))
                    log.info("Table %s is over. As %s: %s", self._table, view["seat"], places)
                    return
                with self._changed:
                    self._view = view
                    self._changed.notify()
        except Refused as refusal:
            log.info("Table %s: %s", self._table, refusal)
        finally:
            with self._changed:
                self.is_over = True
                self._changed.notify()

    def _play(self) -> None:
        seen: Value = None
        refused: list[Move] = []
        patience: float | None = None
        while True:
            with self._changed:
                self._changed.wait_for(partial(self._has_news, seen), patience)
                if self.is_over:
                    return
                refused, seen = refused if self._view is seen else [], self._view
            patience = self._answer(seen, refused)

    def _has_news(self, seen: Value) -> bool:
        return self.is_over or self._view is not seen

    def _answer(self, view: Value, refused: list[Move]) -> float | None:
        """Make a move if there is one to make. Says how soon to look again, if nothing changes."""
        moves = moves_in(view["moves"])
        if not (view["seat"] and view["state"] in IN_PLAY):
            return None
        if self._ruleset.lists_moves and not has_a_say(self._bot, moves):
            return None
        move = self._choose(view, moves, refused)
        if move is None or move in refused or len(refused) > MAX_REFUSALS:
            was_stuck, refused[:] = bool(refused), []
            return WHEN_STUCK if was_stuck else None
        try:
            body = {"move": [move.name, *move.args], "after": view["number"]}
            self._site.request("POST", f"{self._path}/moves", body)
        except Refused as refusal:
            if refusal.code != "stale_move":
                log.warning("Table %s refused %r: %s", self._table, move, refusal)
            refused.append(move)
            return AFTER_A_REFUSAL
        log.debug("Table %s took %s", self._table, json.dumps([view["seat"], body["move"]]))
        return None

    def _choose(self, view: Value, moves: list[Move], refused: list[Move]) -> Move | None:
        """If the bot fails, its seat makes a random move rather than stall the game."""
        ruleset, seat = self._ruleset, view["seat"]
        history = self._whole_history() if issubclass(self._bot, SearchBot) else []
        situation = Situation(
            seat,
            [*self._setup_calls(view), *(Call(*each) for each in view["calls"] or ())],
            moves,
            list(refused),
            view["view"] if ruleset.has_view else None,
            partial(Simulation, ruleset.game, history) if history else None,
            view["clocks"].get(seat, math.inf) * BOT_SHARE,
        )
        try:
            move = decide(self._bot, situation, Random())
            return move and Move(move.name, *checked(move).args)
        except Exception:
            log.exception("The bot failed at table %s, and moves at random", self._table)
            return decide(RandomBot, situation, Random())

    def _setup_calls(self, view: Value) -> list[Call]:
        """What a Volity client would have heard of the options."""
        options = self._ruleset.with_defaults(view["game"]["options"])
        game = self._ruleset.game(Context(options, tuple(view["holders"])))
        return [*game.describe_setup(), *(game.announce(key, "") for key in options)]

    def _whole_history(self) -> list[Value]:
        """Empty if the referee does not give it."""
        history = self._history
        with suppress(Refused):
            while True:
                body = {"table": self._table, "method": "frivolity.get_history"}
                page = self._site.request("POST", "/ops/call", body | {"args": [len(history)]})
                history += page["steps"]
                if len(history) >= page["total"] or not page["steps"]:
                    return list(history)
        return []


def _in_background(work: Callable[[], None]) -> None:
    def run() -> None:
        with suppress(Stopped):
            work()

    threading.Thread(target=run, daemon=True).start()
