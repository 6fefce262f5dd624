"""Addresses as strings.

The server has normalized every address that it hands us. Twisted's `JID` would do so again,
slowly, and would reject the emoji that nicknames and resources hold today.
"""

import re
import unicodedata

_PART = r"[^\s\x00-\x1f\x7f\"&'/:<>@]{1,1023}"
_JID = re.compile(rf"(?:{_PART}@)?{_PART}(?:/[^\x00-\x1f\x7f]{{1,1023}})?")


def bare(jid: str) -> str:
    return jid.partition("/")[0]


def resource(jid: str) -> str:
    return jid.partition("/")[2]


def local(jid: str) -> str:
    return bare(jid).rpartition("@")[0]


def domain(jid: str) -> str:
    return bare(jid).rpartition("@")[2]


def is_valid(text: str) -> bool:
    return bool(_JID.fullmatch(text))


def normalize(text: str) -> str:
    """An address that a person typed, as the server will spell it."""
    account, slash, rest = unicodedata.normalize("NFKC", text).partition("/")
    return account.casefold() + slash + rest
