"""A table as plain data. With its game's journal, this is all that is stored of it."""

from collections.abc import Iterable, Sequence
from typing import Any

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table import lifecycle, upkeep
from frivolity.table.effects import Report
from frivolity.table.match import Entry, Match, ReplayError
from frivolity.table.roster import Player, Roster
from frivolity.table.settings import Policy, Settings
from frivolity.table.table import OwnBot, Playing, Table

_AS_THEY_ARE = (
    "now",
    "options",
    "deadlines",
    "closed",
    "games_started",
    "games_completed",
    "bots_started",
    "invitations",
)


def take(table: Table) -> dict[str, Value]:
    return {
        **{name: getattr(table, name) for name in _AS_THEY_ARE},
        "state": table.state.value,
        "settings": _fields(table.settings),
        "players": [_fields(player) for player in table.players.values()],
        "bots": {jid: _fields(bot) for jid, bot in table.bots.items()},
        "playing": table.playing and _fields(table.playing),
    }


def game_of(snapshot: dict[str, Value]) -> str | None:
    """The id of the game whose journal `restore` needs."""
    return str(snapshot["playing"]["id"]) if snapshot["playing"] else None


def restore(
    referee: str,
    ruleset: Ruleset,
    policy: Policy,
    snapshot: dict[str, Value],
    journal: Iterable[Sequence[Value]],
) -> Table:
    """The ruleset may have changed since. If it has changed the game, the table is held."""
    table = Table(referee, ruleset, policy)
    for name in _AS_THEY_ARE:
        setattr(table, name, snapshot[name])
    table.options = ruleset.with_defaults(table.options)
    table.state = State(snapshot["state"])
    table.settings = Settings(**snapshot["settings"])
    table.players = Roster((each["jid"], Player(**each)) for each in snapshot["players"])
    table.bots = {jid: OwnBot(**bot) for jid, bot in snapshot["bots"].items()}
    if snapshot["playing"]:
        table.playing = Playing(**snapshot["playing"])
        _restore_game(table, table.playing, [Entry(*entry) for entry in journal])
    else:
        _stand_from_lost_seats(table)
    upkeep.review_outline(table)
    # Nobody is there to hear any of this: they get a burst when the referee is back.
    table.effects = [effect for effect in table.effects if isinstance(effect, Report)]
    table.changed = False
    return table


def _restore_game(table: Table, playing: Playing, journal: list[Entry]) -> None:
    if table.state in IN_PLAY and journal:
        table.now = max(table.now, playing.epoch + journal[-1].time)
    table.match = Match(table.ruleset, table.policy.guard)
    try:
        if not journal:
            raise ReplayError("its journal is missing")
        if not playing.history.keys() <= set(table.ruleset.seats):
            raise ReplayError("the game no longer has the same seats")
        table.match.restore(journal)
        if table.match.stage.result:
            raise ReplayError("the game would now be over")
    except ReplayError as error:
        lifecycle.hold(table, error)


def _stand_from_lost_seats(table: Table) -> None:
    for player in table.players.seated():
        if player.seat not in table.ruleset.seats:
            player.seat = None
            table.players.clear_readiness()


def _fields(record: Any) -> dict[str, Value]:
    return {name: getattr(record, name) for name in record.__slots__}
