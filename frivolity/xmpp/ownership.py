"""What only a room's owner can do: configure it, keep order in it, and destroy it.

Each of these raises `Unreachable`, which is `Bounced` if the room says no.
"""

import functools
from typing import Literal

from twisted.logger import Logger

from frivolity.protocol import jids
from frivolity.xmpp.disco import Field, decode_form, encode_form
from frivolity.xmpp.entity import Entity
from frivolity.xmpp.errors import Bounced
from frivolity.xmpp.markup import child, tag, text
from frivolity.xmpp.room import MUC, Room

MUC_OWNER = f"{MUC}#owner"
MUC_ADMIN = f"{MUC}#admin"
MAX_OCCUPANTS = 60
"""Asked for where the server has such a setting. Prosody has none."""

_SERVICE_IS_DOWN = (
    "internal-server-error",
    "remote-server-not-found",
    "remote-server-timeout",
    "service-unavailable",
)
_PERSISTENT = "muc#roomconfig_persistentroom"
_NAMES = ("muc#roomconfig_roomname", "muc#owner_roomname", "title")
_ESSENTIAL: dict[str, Field] = {
    "muc#roomconfig_whois": "anyone",
    "muc#owner_whois": "anyone",
    "anonymous": False,
}
_PREFERRED: dict[str, Field] = {
    "muc#roomconfig_maxusers": MAX_OCCUPANTS,
    "muc#owner_maxusers": MAX_OCCUPANTS,
    _PERSISTENT: True,
    "muc#roomconfig_changesubject": False,
    "muc#roomconfig_presencebroadcast": ["moderator", "participant", "visitor"],
}

log = Logger()


async def configure(owner: Entity, room: str, name: str) -> None:
    """Make a room fit for a table. If the server balks, settle for what a table cannot lack."""
    answer = await owner.query(room, "get", tag("query", xmlns=MUC_OWNER))
    query = child(answer, "query", MUC_OWNER)
    offered = {} if query is None else decode_form(query)

    async def submit(wishes: dict[str, Field]) -> None:
        await _submit(owner, room, {key: each for key, each in wishes.items() if key in offered})

    warn = functools.partial(_warn_once, jids.domain(room), jids.bare(owner.jid))
    if not offered.keys() & _ESSENTIAL.keys():
        warn("has no setting to show real JIDs, which clients need")
    if _PERSISTENT not in offered:
        warn("allows no persistent rooms, so a restart of the server will lose them")
    essential = {**_ESSENTIAL, **dict.fromkeys(_NAMES, name)}
    try:
        await submit(essential | _PREFERRED)
    except Bounced as error:
        await submit(essential)
        warn(f"refuses our settings ({error.condition}), so its rooms may not be persistent")


async def kick(owner: Entity, room: Room, jid: str, reason: str = "") -> None:
    """Put out an occupant or, given a bare JID, all of that account's. They may come back."""
    await _set_role(owner, room, jid, "none", reason)


async def mute(owner: Entity, room: Room, jid: str, reason: str = "") -> None:
    """Likewise, keep them from chatting. It lasts until they leave the room."""
    await _set_role(owner, room, jid, "visitor", reason)


async def unmute(owner: Entity, room: Room, jid: str) -> None:
    await _set_role(owner, room, jid, "participant", "")


async def set_affiliation(
    owner: Entity,
    room: Room,
    jid: str,
    affiliation: Literal["outcast", "none"],
    reason: str = "",
) -> None:
    """Ban an account, present or not, or undo that."""
    account = jids.bare(jid)
    # A bare domain would stand for all its accounts, and the owner's would include its bots.
    if not (jids.is_valid(account) and jids.local(account)) or account == jids.bare(owner.jid):
        raise Bounced("not-acceptable", "that is not another's account")
    await _administer(owner, room, reason, jid=account, affiliation=affiliation)


async def outcasts(owner: Entity, room: Room) -> set[str]:
    """The accounts, and whole domains, that are banned."""
    wanted = tag("query", tag("item", affiliation="outcast"), xmlns=MUC_ADMIN)
    answer = await owner.query(room.jid, "get", wanted)
    return {item.get("jid", "") for item in answer.iter("item")}


async def keep_no_history(owner: Entity, room: Room) -> None:
    """What is said from now on is not replayed to whoever enters."""
    await _submit(owner, room.jid, {"muc#roomconfig_historylength": 0})


async def destroy(owner: Entity, room: str, reason: str) -> None:
    """Returns once the room is gone, or is found not to be ours."""
    order = tag("destroy", tag("reason", text(reason)))
    try:
        await owner.query(room, "set", tag("query", order, xmlns=MUC_OWNER))
    except Bounced as error:
        if error.is_temporary or error.condition in _SERVICE_IS_DOWN:
            raise


async def _submit(owner: Entity, room: str, fields: dict[str, Field]) -> None:
    form = encode_form({"FORM_TYPE": f"{MUC}#roomconfig", **fields}, "submit")
    await owner.query(room, "set", tag("query", form, xmlns=MUC_OWNER))


async def _set_role(owner: Entity, room: Room, jid: str, role: str, reason: str) -> None:
    nicks = {
        occupant.nick
        for real, occupant in room.occupants.items()
        if jid in (real, jids.bare(real)) and not occupant.is_owner
    }
    for nick in nicks:
        await _administer(owner, room, reason, nick=nick, role=role)


async def _administer(owner: Entity, room: Room, reason: str, **item: str) -> None:
    """One item at a time, since Prosody reads only the first."""
    why = tag("reason", text(reason)) if reason else ""
    await owner.query(room.jid, "set", tag("query", tag("item", why, **item), xmlns=MUC_ADMIN))


@functools.cache
def _warn_once(service: str, account: str, problem: str) -> None:
    log.warn(
        "For {account}, {service} {problem}. See docs/servers.md",
        account=account,
        service=service,
        problem=problem,
    )
