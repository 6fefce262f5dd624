"""What only a room's owner can do: configure it, and destroy it."""

from frivolity.xmpp.disco import Field, decode_form, encode_form
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.markup import child, tag, text
from frivolity.xmpp.room import MUC

MUC_OWNER = f"{MUC}#owner"
MAX_OCCUPANTS = 60

_SERVICE_IS_DOWN = (
    "internal-server-error",
    "remote-server-not-found",
    "remote-server-timeout",
    "service-unavailable",
)
_NAMES = ("muc#roomconfig_roomname", "muc#owner_roomname", "title")
_ESSENTIAL: dict[str, Field] = {
    "muc#roomconfig_whois": "anyone",
    "muc#owner_whois": "anyone",
    "anonymous": False,
}
_PREFERRED: dict[str, Field] = {
    "muc#roomconfig_maxusers": MAX_OCCUPANTS,
    "muc#owner_maxusers": MAX_OCCUPANTS,
    "muc#roomconfig_persistentroom": True,
    "muc#roomconfig_presencebroadcast": ["moderator", "participant", "visitor"],
}


async def configure(owner: Entity, room: str, name: str) -> None:
    """Make a room fit for a table. If the server balks, settle for what a table cannot lack."""
    answer = await owner.query(room, "get", tag("query", xmlns=MUC_OWNER))
    query = child(answer, "query", MUC_OWNER)
    offered = {} if query is None else decode_form(query)

    async def submit(wishes: dict[str, Field]) -> None:
        fields = {key: value for key, value in wishes.items() if key in offered}
        form = encode_form({"FORM_TYPE": f"{MUC}#roomconfig", **fields}, "submit")
        await owner.query(room, "set", tag("query", form, xmlns=MUC_OWNER))

    essential = {**_ESSENTIAL, **dict.fromkeys(_NAMES, name)}
    try:
        await submit(essential | _PREFERRED)
    except Bounced:
        await submit(essential)


async def destroy(owner: Entity, room: str, reason: str) -> None:
    """Returns once the room is gone, or is found not to be ours. Raises `Unreachable`."""
    order = tag("destroy", tag("reason", text(reason)))
    try:
        await owner.query(room, "set", tag("query", order, xmlns=MUC_OWNER))
    except Bounced as error:
        if error.is_temporary or error.condition in _SERVICE_IS_DOWN:
            raise
