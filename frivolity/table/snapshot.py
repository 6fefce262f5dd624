"""A table as plain data. With its game's journal, this is all that is stored of it.

Every key is written out here, so that renaming an attribute cannot change the format.
"""

from collections.abc import Iterable, Sequence

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.states import IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table import after_change, lifecycle
from frivolity.table.effects import Report
from frivolity.table.match import Entry, Match, ReplayError
from frivolity.table.roster import Participant, Roster
from frivolity.table.settings import Policy, Settings
from frivolity.table.table import OwnBot, Playing, Table


def take(table: Table) -> dict[str, Value]:
    playing = table.playing
    return {
        "now": table.now,
        "state": table.state.value,
        "closed": table.closed,
        "options": table.options,
        "deadlines": table.deadlines,
        "games_started": table.games_started,
        "games_completed": table.games_completed,
        "bots_started": table.bots_started,
        "invitations": table.invitations,
        "settings": table.settings.announced(),
        "players": [_dump_player(player) for player in table.players.values()],
        "subscribers": list(table.subscribers),
        "bots": {
            jid: {"uri": bot.uri, "stands_in_for": bot.stands_in_for}
            for jid, bot in table.bots.items()
        },
        "playing": playing and _dump_playing(playing),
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
    table.now = snapshot["now"]
    table.state = State(snapshot["state"])
    table.closed = snapshot["closed"]
    table.options = ruleset.with_defaults(snapshot["options"])
    table.deadlines = snapshot["deadlines"]
    table.games_started = snapshot["games_started"]
    table.games_completed = snapshot["games_completed"]
    table.bots_started = snapshot["bots_started"]
    table.invitations = snapshot["invitations"]
    table.settings = _load_settings(snapshot["settings"])
    table.players = Roster((each["jid"], _load_player(each)) for each in snapshot["players"])
    table.subscribers = {jid: {} for jid in snapshot.get("subscribers", ())}
    table.bots = {jid: OwnBot(b["uri"], b["stands_in_for"]) for jid, b in snapshot["bots"].items()}
    if snapshot["playing"]:
        table.playing = _load_playing(snapshot["playing"])
        _restore_game(table, table.playing, [Entry.load(entry) for entry in journal])
    else:
        _stand_from_lost_seats(table)
    after_change.review_outline(table)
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
        if table.match.context.result:
            raise ReplayError("the game would now be over")
    except ReplayError as error:
        lifecycle.hold(table, error)


def _stand_from_lost_seats(table: Table) -> None:
    for player in table.players.seated():
        if player.seat not in table.ruleset.seats:
            player.seat = None
            table.players.clear_readiness()


def _dump_player(player: Participant) -> dict[str, Value]:
    return {
        "jid": player.jid,
        "is_bot": player.is_bot,
        "present": player.present,
        "listening": player.listening,
        "seat": player.seat,
        "ready": player.ready,
        "held": player.held,
    }


def _load_player(stored: dict[str, Value]) -> Participant:
    return Participant(
        jid=stored["jid"],
        is_bot=stored["is_bot"],
        present=stored["present"],
        listening=stored["listening"],
        seat=stored["seat"],
        ready=stored["ready"],
        held=stored["held"],
    )


def _dump_playing(playing: Playing) -> dict[str, Value]:
    return {
        "id": playing.id,
        "history": playing.history,
        "epoch": playing.epoch,
        "paused_at": playing.paused_at,
        "confirmed": playing.confirmed,
        "reacted": playing.reacted,
    }


def _load_playing(stored: dict[str, Value]) -> Playing:
    return Playing(
        id=stored["id"],
        history=stored["history"],
        epoch=stored["epoch"],
        paused_at=stored["paused_at"],
        confirmed=stored["confirmed"],
        reacted=stored["reacted"],
    )


def _load_settings(stored: dict[str, Value]) -> Settings:
    return Settings(
        language=stored["language"],
        show_table=stored["show_table"],
        record_games=stored["record_games"],
        timeout=stored["timeout"],
        timeout_reaction=stored["timeout_reaction"],
        kill_game=stored["kill_game"],
    )
