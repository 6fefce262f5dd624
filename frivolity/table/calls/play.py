"""Following a table and its game."""

from frivolity.protocol.calls import rpc
from frivolity.protocol.errors import Fault
from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value, page
from frivolity.table import bots, burst, consent
from frivolity.table.simulation import public_step
from frivolity.table.table import PUBLIC, Participant, Place, Table


@rpc("volity.send_state")
def send_state(table: Table, caller: Participant) -> None:
    _bring_up_to_date(table, caller, will_watch=False)


def _bring_up_to_date(table: Table, caller: Participant, will_watch: bool) -> None:
    burst.send(table, caller, will_watch)
    table.changed |= not caller.listening
    caller.listening = True
    bots.welcome(table, caller)


@rpc("frivolity.subscribe")
def subscribe(table: Table, caller: Participant) -> None:
    if caller.jid not in table.subscribers:
        table.subscribers[caller.jid] = ()
        table.changed = True


@rpc("frivolity.watch")
def watch(table: Table, caller: Participant) -> None:
    _bring_up_to_date(table, caller, will_watch=True)
    table.views.places.setdefault(PUBLIC, Place(0, 0))
    table.changed |= caller.jid not in table.views.watchers
    table.views.watchers[caller.jid] = 0


@rpc("frivolity.get_history", IN_PLAY, seated=True)
def get_history(table: Table, caller: Participant, start: int = 0) -> Value:
    assert table.match
    if not table.ruleset.has_no_secrets:
        raise Fault.of("game_has_secrets")
    total = len(table.match.journal)
    steps = page(public_step(table.match, number) for number in range(max(start, 0), total))
    return {"steps": steps, "total": total}


@rpc("frivolity.get_game")
def get_game(table: Table, caller: Participant) -> Value:
    """What a burst does not say of the game in progress."""
    if not table.playing:
        return {}
    return {
        "id": table.playing.id,
        "seats": list(table.playing.history),
        "eliminated": list(table.eliminated),
        "vacant": table.vacancies(),
        "holders": {seat: list(accounts) for seat, accounts in table.playing.history.items()},
    } | ({"held": table.hold} if table.hold else {})


@rpc("frivolity.get_table")
def get_table(table: Table, caller: Participant) -> Value:
    """What Volity's broadcasts do not say of the table."""
    playing, players = table.playing, table.players.values()
    return {
        "creator": table.access.creator,
        "private": table.access.private,
        "away": [
            {"jid": p.jid, "seat": p.seat, "ready": p.ready} for p in players if not p.present
        ],
        "reserved": dict(table.reserved),
        "asking_to_share": consent.asking_to_share(table),
        "asking_to_suspend": list(playing.asking_to_suspend) if playing else [],
        "eliminated": list(table.eliminated),
        "forfeits": playing.listed_forfeits() if playing else [],
        "news": table.news_in_words(),
    }
