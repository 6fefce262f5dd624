"""The shapes of parlors' answers. A parlor may be on another host, and of another release."""

from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.values import Value
from frivolity.xmpp.entity import Entity

PATIENCE = 5

_RULESET = {
    **dict.fromkeys(("name", "description", "uri", "version"), str),
    "seats": [str],
    "options": [dict],
    "moves": {str: [dict]},
    "lists_moves": bool,
}
_OFFER = {
    "game": str,
    "ruleset": _RULESET,
    "description": str,
    "has_bots": bool,
    "terms": {str: int},
    "max_timeout": int,
}
_SUMMARY = {
    **dict.fromkeys(("id", "name", "room", "referee", "state"), str),
    **dict.fromkeys(("bots", "free"), int),
    **dict.fromkeys(("slow", "is_mine"), bool),
    "people": [str],
}
_RECORD = {"seats": {str: [str]}, "end_time": str}
_SEAT = {"id": str, "state": str, "your_turn": bool, "deadline": str, "players": [str]}

_SHAPES: dict[str, object] = {
    "volity.new_table": str,
    "frivolity.open_table": str,
    "frivolity.get_table": {**_SUMMARY, **_OFFER},
    "frivolity.get_lobby": {
        **_OFFER,
        **dict.fromkeys(("visible", "online"), bool),
        **dict.fromkeys(("fewest_players", "load"), int),
        "factories": [str],
        "tables": [_SUMMARY],
    },
    "frivolity.my_games": {"name": str, "tables": [_SEAT], "results": [{"record": _RECORD}]},
    "frivolity.get_last_game": ({str: ()}, _RECORD),
    "frivolity.get_replay": {"record": _RECORD, "steps": list},
}


async def ask_parlor(
    asker: Entity, jid: str, method: str, *args: Value, timeout: float = PATIENCE
) -> Value:
    """Raises `Refusal` or `Fault`, the latter also for an answer that lacks what the site reads."""
    answer = await asker.ask(jid, method, *args, timeout=timeout)
    if not _fits(answer, _SHAPES[method]):
        raise Fault(Code.INTERNAL, f"{jid} gave an answer to {method} that the site cannot read")
    return answer


def _fits(value: Value, shape: object) -> bool:
    """A shape is a type, `[item]`, `{str: member}`, `{name: member}`, or a tuple of choices."""
    match shape:
        case type():
            return isinstance(value, shape)
        case tuple():
            return any(_fits(value, each) for each in shape)
        case [item]:
            return isinstance(value, list) and all(_fits(each, item) for each in value)
        case dict() if isinstance(value, dict):
            if str in shape:
                return all(_fits(each, shape[str]) for each in value.values())
            return all(_fits(value.get(name), each) for name, each in shape.items())
    return False
