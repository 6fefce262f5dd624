"""What a player asks parlors and bookkeepers. Another host's answer is checked before use."""

from typing import TypeVar

import msgspec

from frivolity.protocol import jids
from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.listings import ReplayPage, TableDetails
from frivolity.protocol.values import INTS, Value
from frivolity.xmpp.entity import Entity

T = TypeVar("T")

PATIENCE = 5


async def ask_for(
    asker: Entity, kind: type[T], jid: str, method: str, *args: Value, timeout: float = PATIENCE
) -> T:
    """Raises `Refusal` or `Fault`, the latter also for an answer that is not of that kind."""
    try:
        return msgspec.convert(await asker.ask(jid, method, *args, timeout=timeout), kind)
    except msgspec.ValidationError:
        raise Fault.of("unreadable_answer", parlor=jid, method=method) from None


async def ask_for_table(asker: Entity, parlor_jid: str, table_id: str) -> TableDetails:
    table = await ask_for(asker, TableDetails, parlor_jid, "frivolity.get_table", table_id)
    is_its_own = table["referee"] == f"{jids.bare(parlor_jid)}/{table_id}"
    if not (is_its_own and table["id"] == table_id and jids.is_valid(table["room"])):
        raise Fault.of("wrong_table", parlor=parlor_jid)
    return table


async def ask_for_record(asker: Entity, parlor_jid: str, game_id: str) -> Value:
    """Of a game that the asker may replay. Raises `Fault`."""
    question = "frivolity.get_replay", game_id, "", INTS[-1]
    return msgspec.to_builtins((await ask_for(asker, ReplayPage, parlor_jid, *question))["record"])


async def ask_bookkeeper(
    asker: Entity, kind: type[T], bookkeeper: str, method: str, *args: Value
) -> T | None:
    """`None` where there is no bookkeeper, or it lacks our extensions."""
    if not bookkeeper:
        return None
    try:
        return await ask_for(asker, kind, bookkeeper, f"frivolity.{method}", *args)
    except Fault as fault:
        if fault.code == Code.UNKNOWN_METHOD:
            return None
        raise
