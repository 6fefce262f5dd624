"""The table's settings and the game's options."""

from functools import partial

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.states import AT_REST, State
from frivolity.protocol.values import Value
from frivolity.table.calls.declaration import Calls, Declaration
from frivolity.table.roster import Player
from frivolity.table.settings import Reaction, is_language
from frivolity.table.table import Table
from frivolity.table.upkeep import adopt_outline

call = Calls()


@call("volity.show_table", AT_REST, seated=True)
def show_table(table: Table, caller: Player, visible: bool) -> None:
    _change(table, caller, "show_table", visible)


@call("volity.record_games", AT_REST, seated=True)
def record_games(table: Table, caller: Player, recorded: bool) -> None:
    _change(table, caller, "record_games", recorded)


@call("volity.kill_game", {State.SUSPENDED}, seated=True)
def kill_game(table: Table, caller: Player, kill: bool) -> None:
    _change(table, caller, "kill_game", kill)


@call("volity.set_language", AT_REST, seated=True)
def set_language(table: Table, caller: Player, code: str) -> None:
    if not is_language(code):
        raise Fault(Code.ARGUMENT_VALUE, "a language code has two letters")
    _change(table, caller, "language", code)


@call("volity.set_timeout", AT_REST, seated=True)
def set_timeout(table: Table, caller: Player, seconds: int) -> None:
    if not 1 <= seconds <= table.policy.max_timeout:
        raise Fault(Code.ARGUMENT_VALUE, f"the timeout must be 1 to {table.policy.max_timeout} s")
    _change(table, caller, "timeout", seconds, aloud=True)


@call("volity.set_timeout_reaction", AT_REST, seated=True)
def set_timeout_reaction(table: Table, caller: Player, reaction: Reaction) -> None:
    _change(table, caller, "timeout_reaction", reaction, aloud=True)


@call("frivolity.get_ruleset")
def get_ruleset(table: Table, caller: Player) -> Value:
    return table.ruleset.declaration()


@call("frivolity.get_options")
def get_options(table: Table, caller: Player) -> Value:
    return dict(table.options)


def game_calls(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        f"game.{name}": Declaration(partial(_configure, name), each.signature, {State.SETUP}, True)
        for name, each in ruleset.settings.items()
    }


def _change(table: Table, caller: Player, name: str, value: Value, *, aloud: bool = False) -> None:
    if getattr(table.settings, name) != value:
        setattr(table.settings, name, value)
        table.broadcast(f"volity.{name}", caller.jid, value)
        if aloud:
            table.unready_aloud()
        table.players.clear_readiness()


def _configure(name: str, table: Table, caller: Player, *args: Value) -> None:
    setup = table.setup().configured(name, args)
    if changed := [key for key, value in setup.options.items() if value != table.options[key]]:
        announcements, outline = setup.announce(changed, by=caller.jid), setup.outline()
        table.options = setup.options
        table.broadcast_rules(announcements)
        adopt_outline(table, outline)
        table.unready_aloud()
