"""The message that invites a bare JID to a table."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from frivolity.protocol import jids
from frivolity.xmpp.disco import decode_form, encode_form
from frivolity.xmpp.markup import child, tag, text

VOLITY_FORM = "http://volity.org/protocol/form"
INVITE = f"{VOLITY_FORM}/invite"


def encode(to: str, fields: Mapping[str, str]) -> str:
    words = (
        f"{jids.bare(fields['player'])} invites you to play {fields['name']} at {fields['table']}."
    )
    if "message" in fields:
        words += f"\n{fields['message']}"
    form = tag("volity", encode_form({"FORM_TYPE": INVITE, **fields}), xmlns=VOLITY_FORM)
    return tag("message", tag("body", text(words)), form, from_=fields["referee"], to=to)


def decode(message: Element) -> dict[str, str] | None:
    wrapper = child(message, "volity", VOLITY_FORM)
    form = {} if wrapper is None else decode_form(wrapper)
    if form.pop("FORM_TYPE", None) != INVITE:
        return None
    return {name: value for name, value in form.items() if isinstance(value, str)}
