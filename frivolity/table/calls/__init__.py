"""The calls that players make on a table, and the checks that all of them pass."""

import functools
from collections.abc import Sequence

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table.calls import configuration, guests, play, seating
from frivolity.table.calls.declaration import Declaration, present
from frivolity.table.table import Table


def answer(table: Table, caller: str, method: str, args: Sequence[Value]) -> Value:
    """Make the protocol's checks, in its order, and then the call."""
    player = present(table, caller)
    declared = _declarations(table.ruleset).get(method)
    if not declared:
        raise Fault(Code.UNKNOWN_METHOD, "unknown method")
    if table.state not in declared.states:
        raise Refusal(_wrong_state(table.state))
    if declared.seated and not player.seat:
        raise Refusal("volity.not_seated")
    return declared.handler(table, player, *declared.signature.accept(args))


@functools.cache
def _declarations(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        **seating.call,
        **guests.call,
        **configuration.call,
        **configuration.game_calls(ruleset),
        **play.call,
        **play.game_calls(ruleset),
    }


def _wrong_state(state: State) -> str:
    if state in AT_REST:
        return "volity.game_not_in_progress"
    return "volity.game_in_progress" if state in IN_PLAY else "volity.authorizing_in_progress"
