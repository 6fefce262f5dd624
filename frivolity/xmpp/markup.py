"""Writing XML as strings, and finding things in what was read."""

import re
from xml.etree.ElementTree import Element

from frivolity.protocol.values import Unencodable, is_text

STANZA_ERRORS = "urn:ietf:params:xml:ns:xmpp-stanzas"
CAPS = "http://jabber.org/protocol/caps"
VOLITY_CAPS = "http://volity.org/protocol/caps"
PING = "urn:xmpp:ping"

_SPECIAL = re.compile("[^ -%(-;=?-~]")
"""All but printable ASCII with no `&`, `'`, `<` or `>`, which is nearly all that we write."""


def text(value: str) -> str:
    """A string as character data or as an attribute's value. No text is written any other way."""
    if not _SPECIAL.search(value):
        return value
    if not is_text(value):
        raise Unencodable("a string with a control character")
    value = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return value.replace("'", "&apos;").replace("\r", "&#13;")


def tag(name: str, /, *markup: str, **attributes: str | None) -> str:
    """An element around `markup`. Write `from_` for `from`; `None` leaves an attribute out."""
    opening = name + "".join(
        f" {key.rstrip('_')}='{text(value)}'"
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{opening}>{''.join(markup)}</{name}>" if markup else f"<{opening}/>"


def child(parent: Element, name: str, namespace: str) -> Element | None:
    for each in parent:
        if each.tag == name and each.get("xmlns") == namespace:
            return each
    return None


def caps(role: str) -> str:
    return tag("c", xmlns=CAPS, node=VOLITY_CAPS, ver="1.0", ext=role)


def role_in(presence: Element) -> str:
    for each in presence.findall("c"):
        if each.get("xmlns") == CAPS and each.get("node") == VOLITY_CAPS:
            return each.get("ext", "")
    return ""


def bounce(stanza: Element, condition: str, explanation: str = "") -> str:
    """The error for a stanza. It does not echo the payload, which is a stranger's."""
    reason = tag("text", text(explanation), xmlns=STANZA_ERRORS) if explanation else ""
    error = tag("error", tag(condition, xmlns=STANZA_ERRORS), reason, type="cancel")
    to, sender = stanza.get("to"), stanza.get("from")
    return tag(stanza.tag, error, type="error", id=stanza.get("id"), from_=to, to=sender)
