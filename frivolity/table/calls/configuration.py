"""The table's settings and the game's options."""

from functools import partial

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.calls import Declaration, rpc
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import AT_REST, State
from frivolity.protocol.values import Value
from frivolity.table.after_change import adopt_outline
from frivolity.table.roster import Participant
from frivolity.table.settings import Reaction, is_language
from frivolity.table.table import Table


@rpc("volity.show_table", AT_REST, seated=True)
def show_table(table: Table, caller: Participant, visible: bool) -> None:
    _change(table, caller, "show_table", visible)


@rpc("volity.record_games", AT_REST, seated=True)
def record_games(table: Table, caller: Participant, recorded: bool) -> None:
    _change(table, caller, "record_games", recorded)


@rpc("volity.kill_game", {State.SUSPENDED}, seated=True)
def kill_game(table: Table, caller: Participant, kill: bool) -> None:
    _change(table, caller, "kill_game", kill)


@rpc("volity.set_language", AT_REST, seated=True)
def set_language(table: Table, caller: Participant, code: str) -> None:
    if not is_language(code):
        raise Fault(Code.ARGUMENT_VALUE, "a language code has two letters")
    _change(table, caller, "language", code)


@rpc("volity.set_timeout", AT_REST, seated=True)
def set_timeout(table: Table, caller: Participant, seconds: int) -> None:
    if not 1 <= seconds <= table.policy.max_timeout:
        raise Fault(Code.ARGUMENT_VALUE, f"the timeout must be 1 to {table.policy.max_timeout} s")
    _change(table, caller, "timeout", seconds, aloud=True)


@rpc("volity.set_timeout_reaction", AT_REST, seated=True)
def set_timeout_reaction(table: Table, caller: Participant, reaction: Reaction) -> None:
    _change(table, caller, "timeout_reaction", reaction, aloud=True)


@rpc("frivolity.get_ruleset")
def get_ruleset(table: Table, caller: Participant) -> Value:
    return table.ruleset.declaration()


@rpc("frivolity.get_options")
def get_options(table: Table, caller: Participant) -> Value:
    return dict(table.options)


def game_calls(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        f"game.{name}": Declaration(partial(_configure, name), each.signature, {State.SETUP}, True)
        for name, each in ruleset.settings.items()
    }


def _change(
    table: Table, caller: Participant, name: str, value: Value, *, aloud: bool = False
) -> None:
    if getattr(table.settings, name) != value:
        setattr(table.settings, name, value)
        table.broadcast(f"volity.{name}", caller.jid, value)
        if aloud:
            table.unready_aloud()
        table.players.clear_readiness()


def _configure(name: str, table: Table, caller: Participant, *args: Value) -> None:
    setup = table.setup().configured(name, args)
    if changed := [key for key, value in setup.options.items() if value != table.options[key]]:
        announcements, outline = setup.announce(changed, by=caller.jid), setup.outline()
        table.options = setup.options
        table.broadcast_rules(announcements)
        adopt_outline(table, outline)
        table.unready_aloud()
