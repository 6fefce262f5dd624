"""Which names people can take, and which of them count as the same."""

import unicodedata

import disarm
import precis_i18n

from frivolity.club.errors import Denied
from frivolity.store.people import NameKeys

MAX_LENGTH = 24
DELETED = "Deleted member"
RESERVED = ("Admin", "Administrator", "Bot", "Guest", "Moderator", "Referee", "You", DELETED)

_NICKNAME = precis_i18n.get_profile("NicknameCasePreserved")
_FOLDED = precis_i18n.get_profile("NicknameCaseMapped")
_BLANKS = "\u2800\u2d7f\U00016fe4\U0001d159"
"""PRECIS takes these for symbols and marks, but they are drawn as nothing."""
_ALIKE = {"i": "l", "l\u0307": "l", "j\u0307": "j", "rn": "m"}
"""Beyond `disarm`'s. An i is an I, which passes for l; and a second dot is drawn on the first."""
_SIGNS = "@/&()"
"""The site writes addresses, teams and the mark of a guest with these."""


def checked(typed: str) -> str:
    """The name as RFC 8266 spells it."""
    spaced = " ".join(typed.split())
    wrong_length = Denied(f"A name has 1 to {MAX_LENGTH} characters.")
    if not 1 <= len(spaced) <= 4 * MAX_LENGTH:
        raise wrong_length
    try:
        name = str(_NICKNAME.enforce(spaced))
        _FOLDED.enforce(name)
    except UnicodeError:
        name = _BLANKS
    if any(blank in name for blank in _BLANKS):
        raise Denied("A name cannot have invisible or unassigned characters.")
    if len(name) > MAX_LENGTH:
        raise wrong_length
    if any(sign in _skeleton(name) for sign in _SIGNS):
        raise Denied(f"A name cannot have any of {' '.join(_SIGNS)}.")
    if not any(map(str.isalnum, _skeleton(name))):
        raise Denied("A name needs a letter or a digit.")
    if keys(name).skeleton in _RESERVED_SKELETONS:
        raise Denied("That name is reserved.")
    return name


def folded(typed: str) -> str:
    """For looking up a name however it is typed. Empty if it cannot be one."""
    try:
        return str(_FOLDED.enforce(" ".join(typed[: 4 * MAX_LENGTH].split())))
    except UnicodeError:
        return ""


def keys(name: str) -> NameKeys:
    """Two names that share either key pass for each other. Spaces and signs tell none apart."""
    skeleton = "".join(filter(_is_significant, _skeleton(name)))
    for letters, alike in _ALIKE.items():
        skeleton = skeleton.replace(letters, alike)
    return NameKeys(folded(name), skeleton)


def _skeleton(name: str) -> str:
    return disarm.skeleton_key(name, digit_policy="tr39")


def _is_significant(character: str) -> bool:
    """Letters, digits, and the marks that many scripts write their vowels with."""
    return unicodedata.category(character)[0] in "LNM"


_RESERVED_SKELETONS = {keys(name).skeleton for name in RESERVED}
