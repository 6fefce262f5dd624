"""The calls that players make on a table, and the checks that all of them pass.

A handler must refuse before it changes anything.
"""

import functools
from collections.abc import Sequence

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.calls import Declaration, declared_in, find
from frivolity.protocol.errors import Refusal
from frivolity.protocol.states import AT_REST, IN_PLAY, State
from frivolity.protocol.values import Value
from frivolity.table.calls import configuration, creator, guests, play, seating, stopping
from frivolity.table.roster import Participant
from frivolity.table.table import Table


def answer(table: Table, caller: str, method: str, args: Sequence[Value]) -> Value:
    """Make the protocol's checks, in its order, and then the call."""
    if method == "frivolity.answer_seat":
        player = table.players.get(caller) or Participant(caller, present=False)
    else:
        player = table.players.require(caller)
    return answer_for(table, player, method, args)


def answer_for(table: Table, player: Participant, method: str, args: Sequence[Value]) -> Value:
    """For one who need not be in the room."""
    declared = find(_declarations(table.ruleset), method)
    if table.state not in declared.states:
        raise Refusal(_wrong_state(table.state))
    if declared.seated and not player.seat:
        raise Refusal("volity.not_seated")
    return declared.handler(table, player, *declared.signature.accept(args))


@functools.cache
def _declarations(ruleset: Ruleset) -> dict[str, Declaration]:
    return {
        **declared_in(seating, guests, configuration, play, stopping, creator),
        **configuration.game_calls(ruleset),
        **play.game_calls(ruleset),
    }


def _wrong_state(state: State) -> str:
    if state in AT_REST:
        return "volity.game_not_in_progress"
    return "volity.game_in_progress" if state in IN_PLAY else "volity.authorizing_in_progress"
