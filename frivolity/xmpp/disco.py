"""Service discovery (XEP-0030) with data forms (XEP-0004), written and read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from frivolity.protocol.values import MAX_BYTES
from frivolity.xmpp.codec import RPC
from frivolity.xmpp.markup import CAPS, PING, child, tag, text

INFO = "http://jabber.org/protocol/disco#info"
ITEMS = "http://jabber.org/protocol/disco#items"
FORM = "jabber:x:data"

Field = str | bool | int | Sequence[str] | None
"""A field with no value is left out, since Gamut cannot read one."""


@dataclass(frozen=True)
class Info:
    role: str = ""
    name: str = ""
    form: Mapping[str, Field] = field(default_factory=dict)
    features: Sequence[str] = (INFO, ITEMS, CAPS, RPC, PING)


class Item(NamedTuple):
    jid: str
    node: str | None = None
    name: str | None = None


def as_strings(form: Mapping[str, Field]) -> dict[str, str | list[str]]:
    return {name: _spell(value) for name, value in form.items() if value or isinstance(value, int)}


def encode_form(form: Mapping[str, Field], kind: str = "result") -> str:
    fields = []
    for name, value in as_strings(form).items():
        if isinstance(value, str):
            values, sort = [value], "hidden" if name == "FORM_TYPE" else None
        else:
            values, sort = value, "list-multi"
        fields.append(tag("field", *(tag("value", text(v)) for v in values), var=name, type=sort))
    return tag("x", *fields, xmlns=FORM, type=kind)


def decode_form(parent: Element) -> dict[str, str | list[str]]:
    """A field is a list if it says that it is multi-valued, or has several values."""
    form = child(parent, "x", FORM)
    decoded: dict[str, str | list[str]] = {}
    for each in () if form is None else form.findall("field"):
        values = [value.text or "" for value in each.findall("value")]
        is_list = len(values) > 1 or each.get("type", "").endswith("-multi")
        decoded[each.get("var", "")] = values if is_list else "".join(values)
    return decoded


def encode_info(info: Info, node: str | None) -> str:
    identity = tag("identity", category="volity", type=info.role, name=info.name or None)
    return tag(
        "query",
        identity if info.role else "",
        *(tag("feature", var=feature) for feature in info.features),
        encode_form(info.form) if info.form else "",
        xmlns=INFO,
        node=node,
    )


def decode_info(query: Element) -> Info:
    identities = (each for each in query.findall("identity") if each.get("category") == "volity")
    identity = next(identities, Element("identity"))
    features = [each.get("var", "") for each in query.findall("feature")]
    return Info(identity.get("type", ""), identity.get("name", ""), decode_form(query), features)


def encode_items(items: Iterable[Item], node: str | None) -> str:
    """As many of the first items as one stanza can hold."""
    encoded, room = [], MAX_BYTES
    for item in items:
        markup = tag("item", jid=item.jid, node=item.node, name=item.name)
        room -= len(markup.encode())
        if room < 0:
            break
        encoded.append(markup)
    return tag("query", *encoded, xmlns=ITEMS, node=node)


def decode_items(query: Element) -> list[Item]:
    return [Item(e.get("jid", ""), e.get("node"), e.get("name")) for e in query.findall("item")]


def _spell(value: str | int | Sequence[str]) -> str | list[str]:
    if isinstance(value, int):
        return f"{value:d}"
    return value if isinstance(value, str) else list(value)
