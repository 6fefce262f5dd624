"""Jabber-RPC (XEP-0009): strict in what it writes, as lenient as Volity's programs need."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element

from frivolity.protocol.errors import OK, Fault
from frivolity.protocol.values import INTS, MAX_DEPTH, Unencodable, Value
from frivolity.xmpp.markup import text

_PROBLEM = "frivolity.problem"
RPC = "jabber:iq:rpc"

_INT = re.compile(r"[+-]?[0-9]{1,20}")
_DOUBLE = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")


def encode_call(method: str, args: Sequence[Value]) -> str:
    params = "".join([f"<param>{_encode(arg)}</param>" for arg in args])
    return (
        f"<query xmlns='{RPC}'><methodCall><methodName>{text(method)}</methodName>"
        f"<params>{params}</params></methodCall></query>"
    )


def encode_response(value: Value | Fault, with_problem: bool = False) -> str:
    return _PLAIN_OK if value == [OK] else _encode_response(value, with_problem)


def _encode_response(value: Value | Fault, with_problem: bool = False) -> str:
    if isinstance(value, Fault):
        members = {"faultCode": value.code, "faultString": value.text}
        if with_problem:
            members[_PROBLEM] = value.problem.dump()
        body = f"<fault>{_encode(members)}</fault>"
    else:
        body = f"<params><param>{_encode(value)}</param></params>"
    return f"<query xmlns='{RPC}'><methodResponse>{body}</methodResponse></query>"


def decode_call(query: Element) -> tuple[str, list[Value]]:
    call = _only(query, "methodCall")
    method = call.findtext("methodName", "").strip()
    if not method:
        raise Fault.of("no_method_name")
    return method, _params(call)


def decode_response(query: Element | None) -> Value:
    """The value that was returned. A fault is raised, whether it was sent or found here."""
    if query is None:
        raise Fault.of("no_query")
    response = _only(query, "methodResponse")
    if (fault := response.find("fault")) is not None:
        match _decode(_only(fault, "value"), MAX_DEPTH):
            case {"faultCode": code, "faultString": str(reason), **more} if _is_int(code):
                raise Fault.received(int(code), reason, more.get(_PROBLEM))
        raise Fault.of("malformed_fault")
    values = _params(response)
    if len(values) != 1:
        raise Fault.of("response_params")
    return values[0]


def _encode(value: Value) -> str:
    if isinstance(value, str):
        return f"<value><string>{text(value)}</string></value>"
    if isinstance(value, bool):
        return f"<value><boolean>{value:d}</boolean></value>"
    if isinstance(value, int) and int(value) in INTS:
        return f"<value><int>{value:d}</int></value>"
    if isinstance(value, float) and math.isfinite(value):
        return f"<value><double>{Decimal(repr(value)):f}</double></value>"
    if isinstance(value, list | tuple):
        return f"<value><array><data>{''.join(map(_encode, value))}</data></array></value>"
    if isinstance(value, dict) and all(isinstance(name, str) for name in value):
        members = "".join(
            f"<member><name>{text(name)}</name>{_encode(each)}</member>"
            for name, each in value.items()
        )
        return f"<value><struct>{members}</struct></value>"
    raise Unencodable(f"such a value of type {type(value).__name__}")


def _params(parent: Element) -> list[Value]:
    params = parent.find("params")
    return [] if params is None else [_decode(_only(each, "value"), MAX_DEPTH) for each in params]


def _decode(value: Element, depth: int) -> Value:
    if value.tag != "value" or len(value) > 1:
        raise Fault.of("untyped_value")
    if not len(value):
        return value.text or ""
    typed = value[0]
    if typed.tag not in ("array", "struct"):
        return _scalar(typed)
    if not depth:
        raise Fault.of("value_depth", most=MAX_DEPTH)
    if typed.tag == "array":
        return [_decode(each, depth - 1) for each in _only(typed, "data")]
    return {_only(m, "name").text or "": _decode(_only(m, "value"), depth - 1) for m in typed}


def _scalar(typed: Element) -> Value:
    kind, content = typed.tag, typed.text or ""
    if len(typed):
        raise Fault.of("nested_scalar")
    if kind == "string":
        return content
    content = content.strip()
    if kind in ("int", "i4") and _INT.fullmatch(content) and int(content) in INTS:
        return int(content)
    if kind == "boolean" and content in ("0", "1"):
        return content == "1"
    if kind == "double" and _DOUBLE.fullmatch(content) and math.isfinite(float(content)):
        return float(content)
    raise Fault.of("unknown_value_type", type=kind[:20])


def _is_int(value: Value) -> bool:
    return type(value) in (int, float) and value == int(value) and int(value) in INTS


def _only(parent: Element, name: str) -> Element:
    found = parent.findall(name)
    if len(found) != 1:
        raise Fault.of("element_count", name=name)
    return found[0]


_PLAIN_OK = _encode_response([OK])
