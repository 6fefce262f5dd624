"""Finished games in bulk, a part at a time, as far as the caller may see them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import msgspec
from twisted.internet.defer import DeferredLock
from twisted.internet.interfaces import IReactorTime

from frivolity.config.parlor import ParlorSettings
from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.messages import Message, Request
from frivolity.protocol.problems import Problem
from frivolity.protocol.records import Forfeit
from frivolity.site.export_formats import FORMATS, ExportedGame, Played, format_of
from frivolity.site.operations import Caller, Rate, Who, operation
from frivolity.site.people import People
from frivolity.site.table_session import AtTable
from frivolity.site.tournaments.files import round_of
from frivolity.store.exports import Place, StoredGame
from frivolity.store.records import players_in

REST_SECONDS = 0.04
"""After each part, whoever asked for it."""
MOST_WAITING = 50


class ExportQuery(Request):
    format: Literal["jsonl", "csv", "pgn", "pdn", "sgf"] = "jsonl"
    game: str = ""
    """As the configuration names it, or the address of its parlor."""
    player: str = ""
    since: date = date.min
    until: date = date.max
    """Both days are included. They are in UTC, and go by a game's end."""
    tournament: str = ""
    after: str = ""
    """The `next` of the part before."""


class ExportPart(Message):
    text: str
    """It may be empty, though more follows."""
    next: str | None


@dataclass(eq=False)
class Exports:
    _people: People
    _clock: IReactorTime
    _turns: DeferredLock = field(default_factory=DeferredLock)

    @operation(Who.VISITOR, Rate.LOOKUP, reads=True)
    async def export_games(self, caller: Caller, request: ExportQuery) -> ExportPart:
        """Oldest first. Joined, the parts are the file."""
        if caller.is_command:
            return await self._part(caller, request)
        if len(self._turns.waiting) >= MOST_WAITING:
            raise Problem("host_busy", retry_after=2)
        await self._turns.acquire()
        try:
            return await self._part(caller, request)
        finally:
            self._clock.callLater(REST_SECONDS, self._turns.release)

    @operation(Who.VISITOR, Rate.REPLAY, reads=True)
    async def export_game(self, caller: Caller, request: AtTable) -> ExportedGame | None:
        """The last game to have ended at a table, even once that has closed."""
        game = await self._people.read(lambda store: store.exports.last_at(request.table))
        parlors = self._parlors()
        return (
            self._named(caller, game, parlors) if game and _may_see(caller, game, parlors) else None
        )

    def _parlors(self) -> dict[str, ParlorSettings]:
        accounts = self._people.accounts.items()
        return {jid: it for jid, it in accounts if isinstance(it, ParlorSettings)}

    async def _part(self, caller: Caller, request: ExportQuery) -> ExportPart:
        parlors = self._parlors()
        person = await self._people.find(request.player) if request.player else None
        if request.player and not person:
            raise Problem("invalid_request", {"why": "`player` is nobody's name"})
        first, last = request.since.isoformat(), request.until.isoformat()

        def is_wanted(game: StoredGame) -> bool:
            record = game.record
            return (
                first <= record["end_time"][:10] <= last
                and request.game in ("", _name_of(game, parlors), record["parlor"])
                and (not person or person.account in players_in(record))
                and request.tournament in ("", _tournament_of(game))
                and _may_see(caller, game, parlors)
            )

        kind, place = FORMATS[request.format], _place(request.after)
        games, following = await self._people.read(
            lambda store: store.exports.after(place, is_wanted, kind.has_moves)
        )
        named = [self._named(caller, each, parlors) for each in games]
        if any(map(_tournament_of, games)):
            rounds = await self._people.read(
                lambda store: [round_of(store, _tournament_of(it), it.table_id) for it in games]
            )
            for game, (name, number) in zip(named, rounds, strict=True):
                game.tournament, game.round = name, number
        text = "".join(map(kind.write, named))
        after = " ".join(map(str, following)) if following else None
        return ExportPart(text if request.after else kind.heading + text, after)

    def _name(self, account: str) -> str:
        """A member's is as the API has it. Only a guest's, which is not unique, is marked."""
        people = self._people
        return people.marked_name(account) if people.is_guest(account) else people.name(account)

    def _named(
        self, caller: Caller, game: StoredGame, parlors: Mapping[str, ParlorSettings]
    ) -> ExportedGame:
        record = game.record
        held = [seat for seat, holders in record["seats"].items() if caller.account in holders]
        sees_all = caller.is_command or _has_no_secret_moves(game)
        return ExportedGame(
            game_id=record.get("game_id", ""),
            game=_name_of(game, parlors),
            game_uri=record["game_uri"],
            table=game.table_id if game.table_id and (held or caller.is_command) else None,
            start_time=record.get("start_time", ""),
            end_time=record["end_time"],
            seats={seat: list(map(self._name, held)) for seat, held in record["seats"].items()},
            bots=[seat for seat, at in record["seats"].items() if any(map(jids.is_bot_member, at))],
            terms=record.get("terms", {}),
            origin=record.get("origin"),
            finished=record["finished"],
            rated=game.is_rated,
            void=game.is_void,
            winners=record["winners"],
            scores=record.get("scores", {}),
            forfeits=msgspec.convert(record.get("forfeits", []), list[Forfeit]),
            notes=record.get("notes", ""),
            history=record.get("history"),
            moves=[
                Played(time, seat, [name, *args])
                for time, seat, name, args in game.moves or ()
                if sees_all or seat in held
            ],
            has_all_moves=sees_all and game.moves is not None,
        )


def _may_see(caller: Caller, game: StoredGame, parlors: Mapping[str, ParlorSettings]) -> bool:
    parlor = parlors.get(game.record["parlor"])
    is_public = parlor and parlor.visible and game.is_recorded and not game.record.get("hidden")
    return bool(is_public) or caller.is_command or caller.account in players_in(game.record)


def _name_of(game: StoredGame, parlors: Mapping[str, ParlorSettings]) -> str:
    parlor = parlors.get(game.record["parlor"])
    return game.ruleset or (parlor and parlor.game) or game.record["game_uri"].partition("?")[0]


def _tournament_of(game: StoredGame) -> str:
    origin = game.record.get("origin", {})
    return str(origin["id"]) if origin.get("kind") == "tournament" else ""


def _has_no_secret_moves(game: StoredGame) -> bool:
    """As in a replay, a card passed or a vote by night stays with the seat that chose it."""
    if format_of(game.record.get("history")):
        return True
    try:
        return bool(game.ruleset) and load_ruleset(game.ruleset).has_no_secrets
    except UnusableGame:
        return False


def _place(after: str) -> Place:
    try:
        place = msgspec.convert(after.split(" ") if after else [], Place, strict=False)
    except msgspec.ValidationError:
        place = None
    if not (place and 0 <= place.record < 2**31 and 0 <= place.ended < 2**53):
        raise Problem("invalid_request", {"why": "`after` is not the `next` of a part"})
    return place
