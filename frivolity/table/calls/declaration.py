"""A call is declared once, with its states, its callers and its types; the checks follow."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import TypeVar

from frivolity.protocol.errors import Refusal
from frivolity.protocol.signature import Signature
from frivolity.protocol.states import ALWAYS, State
from frivolity.protocol.values import Value
from frivolity.table.roster import Player
from frivolity.table.table import Table

Handler = TypeVar("Handler", bound=Callable[..., object])


@dataclass(frozen=True)
class Declaration:
    handler: Callable[..., Value]
    """Takes the table, the caller and the arguments. It must refuse before it changes anything."""
    signature: Signature
    states: Set[State]
    seated: bool


class Calls(dict[str, Declaration]):
    def __call__(
        self, method: str, states: Set[State] = ALWAYS, *, seated: bool = False
    ) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self[method] = Declaration(handler, Signature.of(handler, skip=2), states, seated)
            return handler

        return declare


def present(table: Table, jid: str) -> Player:
    player = table.players.get(jid)
    if not (player and player.present):
        raise Refusal("volity.jid_not_present", jid)
    return player
