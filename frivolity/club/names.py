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
_BRAILLE_BLANK = "\u2800"
"""PRECIS takes it for a symbol, but it is drawn as nothing."""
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
        name = _BRAILLE_BLANK
    if _BRAILLE_BLANK in name:
        raise Denied("A name cannot have invisible or unassigned characters.")
    if len(name) > MAX_LENGTH:
        raise wrong_length
    if any(sign in _skeleton(name) for sign in _SIGNS):
        raise Denied(f"A name cannot have any of {' '.join(_SIGNS)}.")
    if not any(map(str.isalnum, name)):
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
    return NameKeys(folded(name), "".join(filter(_is_significant, _skeleton(name))))


def _skeleton(name: str) -> str:
    return disarm.skeleton_key(name, digit_policy="tr39")


def _is_significant(character: str) -> bool:
    """Letters, digits, and the marks that many scripts write their vowels with."""
    return unicodedata.category(character)[0] in "LNM"


_RESERVED_SKELETONS = {keys(form).skeleton for name in RESERVED for form in (name, name.upper())}
