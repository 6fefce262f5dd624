"""The table's settings and terms, and the game's options."""

from dataclasses import replace
from functools import partial

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.calls import Declaration, rpc
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.states import AT_REST, State
from frivolity.protocol.values import Value
from frivolity.table import booking, consent, turns
from frivolity.table.announcing import adopt_outline, state_terms
from frivolity.table.setup import Setup
from frivolity.table.table import Participant, Reaction, Table, Terms, is_language


@rpc("frivolity.get_objection")
def get_objection(table: Table, caller: Participant) -> Value:
    """Why the rules would not start a game now, once the seats that they require are taken."""
    taken = table.players.taken()
    if table.state is State.SETUP and taken and taken.issuperset(table.outline.required):
        try:
            table.setup().check()
        except Refusal as refusal:
            return {"tokens": refusal.tokens}
    return {}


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
        raise Fault.of("language_code")
    _change(table, caller, "language", code)


@rpc("volity.set_timeout", AT_REST, seated=True)
def set_timeout(table: Table, caller: Participant, seconds: int) -> None:
    if not 1 <= seconds <= table.policy.max_timeout:
        raise Fault.of("timeout_range", most=table.policy.max_timeout)
    _change(table, caller, "timeout", seconds, aloud=True)


@rpc("volity.set_timeout_reaction", AT_REST, seated=True)
def set_timeout_reaction(table: Table, caller: Participant, reaction: Reaction) -> None:
    _change(table, caller, "timeout_reaction", reaction, aloud=True)


@rpc("frivolity.set_terms", {State.SETUP}, seated=True)
def set_terms(table: Table, caller: Participant, struct: dict[str, Value]) -> None:
    terms, setup = Terms.parse(struct), table.setup()
    if terms or turns.terms_set_by(table.ruleset, table.options):
        setup = replace(setup, options=setup.options | _clock_off(table))
    _adopt(table, caller, setup, terms)


@rpc("frivolity.get_terms")
def get_terms(table: Table, caller: Participant) -> Value:
    return table.terms.dump()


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
        consent.require_say(table, caller)
        if name != "kill_game":
            consent.require_not_fixed(table)
            booking.allow_change(table)
        setattr(table.settings, name, value)
        table.broadcast(f"volity.{name}", caller.jid, value)
        table.note("setting", key=name, value=value, by=caller.jid)
        if aloud:
            table.unready_aloud()
        table.players.clear_readiness()


def _configure(name: str, table: Table, caller: Participant, *args: Value) -> None:
    setup = table.setup().configured(name, args)
    off = _clock_off(table).items()
    # Those that are on decide the terms, and so does turning the last one off.
    was_or_is_on = not (off <= table.options.items() and off <= setup.options.items())
    terms = turns.terms_set_by(table.ruleset, setup.options)
    _adopt(table, caller, setup, terms if was_or_is_on else table.terms)


def _clock_off(table: Table) -> dict[str, Value]:
    """The options under which the game neither runs a clock nor sets the table's."""
    return {key: option.default for key, option in table.ruleset.options.items() if option.clock}


def _adopt(table: Table, caller: Participant, setup: Setup, terms: Terms) -> None:
    if terms != table.terms and table.booking and table.booking.locks_terms:
        raise Fault.of("terms_locked")
    if not terms.is_slow and not all(player.present for player in table.players.values()):
        raise Fault.of("absent_player_waits")
    if changed := [key for key, value in setup.options.items() if value != table.options[key]]:
        announcements, outline = setup.announce(changed, by=caller.jid), setup.outline()
        booking.allow_change(table)
        table.options = setup.options
        table.broadcast_rules(announcements)
        for key in changed:
            table.note("option", key=key, value=setup.options[key], by=caller.jid)
        adopt_outline(table, outline)
        table.unready_aloud()
    if terms != table.terms:
        booking.allow_change(table)
        table.terms = terms
        state_terms(table, by=caller.jid)
        table.unready_aloud()
