"""Addresses as strings.

The server has normalized every address that it hands us. Twisted's `JID` would do so again,
slowly, and would reject the emoji that nicknames and resources hold today. Servers apply
stringprep (RFC 6122) and let unassigned characters through, and so does this module.
"""

import re
import stringprep
import sys
from collections.abc import Callable
from functools import lru_cache
from unicodedata import ucd_3_2_0

MAX_PART_BYTES = 1023
MAX_NICKNAME = 64
BOT_MEMBER_PREFIX = "guest-bot-"

_LONGEST = 3 * MAX_PART_BYTES + 2
_PART = r"[^\s\x00-\x1f\x7f\"&'/:<>@]{1,1023}"
_JID = re.compile(rf"(?:({_PART})@)?(?!\.)({_PART})(?:/([^\x00-\x1f\x7f]{{1,1023}}))?")
_PROHIBITED = (
    stringprep.in_table_c12,
    stringprep.in_table_c21_c22,
    stringprep.in_table_c3,
    stringprep.in_table_c4,
    stringprep.in_table_c5,
    stringprep.in_table_c6,
    stringprep.in_table_c7,
    stringprep.in_table_c8,
    stringprep.in_table_c9,
)
_RIGHT_TO_LEFT_HYPHEN = "\u05be"

intern: Callable[[str], str] = (
    lru_cache(4096)(str) if sys.version_info[:2] == (3, 12) else sys.intern  # noqa: TID251
)
"""One copy of a string that many keep. Python 3.12 never frees what `sys.intern` is given."""


def bare(jid: str) -> str:
    """It is interned, since a table keeps each player's in a dozen places."""
    return intern(jid.partition("/")[0])


def resource(jid: str) -> str:
    return jid.partition("/")[2]


def local(jid: str) -> str:
    return bare(jid).rpartition("@")[0]


def is_bot_member(jid: str) -> bool:
    """Whether a site's member is a program. The address says so, so that every host can tell."""
    return jid.startswith(BOT_MEMBER_PREFIX)


def table_id(room: str) -> str:
    """A table that has slept has a new room, named `ID.SUFFIX`."""
    return local(room).partition(".")[0]


def domain(jid: str) -> str:
    return bare(jid).rpartition("@")[2]


def is_valid(text: str) -> bool:
    """Whether it is an address, and will still be one when a server has normalized it."""
    if not _JID.fullmatch(text):
        return False
    if text.isascii():
        return True
    found = _JID.fullmatch(normalize(text))
    return found is not None and all(_is_allowed(part) for part in found.groups() if part)


def normalize(text: str) -> str:
    """An address that a person typed, as the server will spell it."""
    if len(text) > _LONGEST:
        return text  # It is no address, and normalizing takes quadratic time at worst.
    account, slash, rest = _mapped(text).partition("/")
    return _mapped(account.casefold()).removesuffix(".") + slash + rest


def nickname(wanted: str, suffix: str = "") -> str:
    """The nearest to this that any chat room will take. Empty if nothing is left of `wanted`."""
    characters = _mapped(wanted[:MAX_NICKNAME])
    kept = "".join(c for c in characters if not (_is_prohibited(c) or stringprep.in_table_a1(c)))
    kept = kept[:MAX_NICKNAME].strip()
    left_to_right = "".join(c for c in kept if not stringprep.in_table_d1(c)).strip()
    for stem, ending in [(kept, ""), (kept, _RIGHT_TO_LEFT_HYPHEN), (left_to_right, "")]:
        if stem and _is_allowed(nick := stem + suffix + ending):
            return nick
    return ""


def _mapped(text: str) -> str:
    if text.isascii():
        return text
    return ucd_3_2_0.normalize("NFKC", "".join(c for c in text if not stringprep.in_table_b1(c)))


def _is_prohibited(character: str) -> bool:
    return any(table(character) for table in _PROHIBITED)


def _is_allowed(part: str) -> bool:
    if any(map(_is_prohibited, part)) or len(part.encode()) > MAX_PART_BYTES:
        return False
    if not any(map(stringprep.in_table_d1, part)):
        return True
    # Right-to-left text must start and end so, and hold no left-to-right letter.
    is_framed = stringprep.in_table_d1(part[0]) and stringprep.in_table_d1(part[-1])
    return is_framed and not any(map(stringprep.in_table_d2, part))
