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
_MEMBERS_ONLY = "muc#roomconfig_membersonly"
_MODERATED = "muc#roomconfig_moderatedroom"
_VOICE_FOR_ALL = "members_by_default"
"""ejabberd's. Only a moderated room mutes there, and this lets newcomers speak in one."""
_PRIVATE: dict[str, Field] = {
    # Nobody but the owner makes members.
    "muc#roomconfig_allowinvites": False,
    "{http://prosody.im/protocol/muc}roomconfig_allowmemberinvites": False,
    # Nothing is kept for, or shown to, those outside.
    "muc#roomconfig_historylength": 0,
    "muc#roomconfig_enablelogging": False,
    "muc#roomconfig_enablearchiving": False,
    "mam": False,
    "allow_subscription": False,
    "public_list": False,
}

log = Logger()


async def configure(owner: Entity, room: str, name: str) -> None:
    """Make a room fit for a table. If the server balks, settle for what a table cannot lack."""
    offered = await _offered(owner, room)

    async def submit(wishes: dict[str, Field]) -> None:
        await _submit(owner, room, {key: each for key, each in wishes.items() if key in offered})

    warn = functools.partial(_warn_once, jids.domain(room), jids.bare(owner.jid))
    if not offered & _ESSENTIAL.keys():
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
    affiliation: Literal["member", "outcast", "none"],
    reason: str = "",
) -> None:
    """Admit or ban an account, present or not, or undo either."""
    account = jids.bare(jid)
    # A bare domain would stand for all its accounts, and the owner's would include its bots.
    if not (jids.is_valid(account) and jids.local(account)) or account == jids.bare(owner.jid):
        raise Bounced("not-acceptable", "that is not another's account")
    await _administer(owner, room, reason, jid=account, affiliation=affiliation)


async def affiliated(
    owner: Entity, room: Room, affiliation: Literal["member", "outcast"]
) -> set[str]:
    """The accounts, and whole domains, that are members or are banned."""
    wanted = tag("query", tag("item", affiliation=affiliation), xmlns=MUC_ADMIN)
    answer = await owner.query(room.jid, "get", wanted)
    return {item.get("jid", "") for item in answer.iter("item")}


async def close_to_strangers(owner: Entity, room: Room) -> None:
    """Only members may enter. That goes first, since a server may refuse the rest."""
    # A moderated room of ejabberd 23.01 admits anyone who has ever been given a role in it.
    await _submit(owner, room.jid, {_MEMBERS_ONLY: True, _MODERATED: False})
    offered = await _offered(owner, room.jid)
    await _submit(owner, room.jid, {key: each for key, each in _PRIVATE.items() if key in offered})


async def open_to_all(owner: Entity, room: Room) -> None:
    fields: dict[str, Field] = {_MEMBERS_ONLY: False}
    if _VOICE_FOR_ALL in await _offered(owner, room.jid):
        fields |= {_VOICE_FOR_ALL: True, _MODERATED: True}
    await _submit(owner, room.jid, fields)


async def destroy(owner: Entity, room: str, reason: str) -> None:
    """Returns once the room is gone, or is found not to be ours."""
    order = tag("destroy", tag("reason", text(reason)))
    try:
        await owner.query(room, "set", tag("query", order, xmlns=MUC_OWNER))
    except Bounced as error:
        if error.says_wait or error.condition in _SERVICE_IS_DOWN:
            raise


async def _offered(owner: Entity, room: str) -> set[str]:
    """The names of the room's settings."""
    answer = await owner.query(room, "get", tag("query", xmlns=MUC_OWNER))
    query = child(answer, "query", MUC_OWNER)
    return set() if query is None else set(decode_form(query))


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
