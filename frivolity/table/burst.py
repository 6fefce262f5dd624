"""State recovery: the calls that bring one player up to date."""

from collections.abc import Iterator

from frivolity.protocol.states import IN_PLAY
from frivolity.protocol.values import Value
from frivolity.table import turns
from frivolity.table.effects import Report, Send
from frivolity.table.match import RulesetError
from frivolity.table.table import Participant, Table


def send(table: Table, player: Participant, will_watch: bool = False) -> None:
    """Sends all of a burst or, if the ruleset fails, none of it.

    A watcher gets the game's history, which costs it no stanza for each call.
    """
    calls = _calls(table, player, will_watch or player.jid in table.views.watchers)
    table.effects += [Send([player.jid], call[0], call[1:]) for call in calls]
    if player.jid in table.subscribers:
        table.subscribers[player.jid] = ()


def push(table: Table, player: Participant) -> None:
    """A burst that nobody asked for, so there is no caller to bear a ruleset's failure."""
    if player.listening:
        try:
            send(table, player)
        except RulesetError as error:
            table.effects.append(Report(error))


def _calls(table: Table, viewer: Participant, wants_history: bool) -> Iterator[tuple[Value, ...]]:
    yield "volity.receive_state", {"state": table.state.value}
    yield "volity.seat_list", list(table.ruleset.seats)
    if table.outline.required:
        yield "volity.required_seat_list", list(table.outline.required)
    for name, value in table.settings.announced().items():
        if value or name != "kill_game":
            yield f"volity.{name}", table.referee, value
    seated = table.players.seated()
    yield from (("volity.player_sat", player.jid, player.seat) for player in seated)
    yield from (("volity.player_ready", player.jid) for player in seated if player.ready)
    for call in (*table.outline.calls, *table.setup().announce(list(table.options), by="")):
        yield f"game.{call.name}", *call.args

    if table.playing:
        yield ("volity.game_has_started",)
    if table.match:
        table.match.context.suspended = table.state not in IN_PLAY
        clocks = turns.option_clocks(table)
        for call in table.match.describe(table.viewer(viewer), table.game_time, wants_history):
            yield f"game.{call.name}", *turns.fill(call.args, clocks)
    if table.hold:
        yield "volity.message", [f"literal.{table.hold}"]
    yield ("volity.state_sent",)
