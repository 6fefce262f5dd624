"""Which names people can take, and which of them count as the same."""

import functools
import random
import unicodedata
from collections import Counter
from itertools import count

import disarm
import precis_i18n

from frivolity.protocol.problems import Problem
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
_MOODS = "Bold Brisk Calm Canny Dapper Eager Gentle Jolly Keen Lucky Merry Nimble Plucky Sly Witty"
_ANIMALS = "Badger Crane Ferret Finch Fox Gecko Hare Heron Lynx Marten Newt Otter Owl Puffin Wren"
_SIGNS = "@/&()"
"""The site writes addresses, teams and the mark of a guest with these."""


def checked(typed: str) -> str:
    """The name as RFC 8266 spells it."""
    spaced = " ".join(typed.split())
    wrong_length = Problem("name_length", {"most": MAX_LENGTH})
    if not 1 <= len(spaced) <= 4 * MAX_LENGTH:
        raise wrong_length
    try:
        name = str(_NICKNAME.enforce(spaced))
    except UnicodeError:
        name = _BLANKS
    if not folded(name) or any(blank in name for blank in _BLANKS):
        raise Problem("name_invisible")
    if len(name) > MAX_LENGTH:
        raise wrong_length
    if any(sign in _skeleton(name) for sign in _SIGNS):
        raise Problem("name_signs", {"signs": " ".join(_SIGNS)})
    if not any(map(str.isalnum, _skeleton(name))):
        raise Problem("name_needs_letter")
    if keys(name).skeleton in _RESERVED_SKELETONS:
        raise Problem("name_reserved")
    return name


@functools.lru_cache(maxsize=16)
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


@functools.lru_cache(maxsize=10_000)
def made_up(account: str) -> str:
    """For a guest who has chosen none."""
    pick = random.Random(account).choice
    return f"{pick(_MOODS.split())} {pick(_ANIMALS.split())}"


def told_apart(names: dict[str, str]) -> dict[str, str]:
    """By seat, with numbers on those that several seats have, as all bots do in a record."""
    uses = Counter(names.values())
    distinct = dict(names)
    for seat, name in names.items():
        if uses[name] > 1:
            numbered = (f"{name} {number}" for number in count(1))
            distinct[seat] = next(each for each in numbered if each not in distinct.values())
    return distinct


def _skeleton(name: str) -> str:
    return disarm.skeleton_key(name, digit_policy="tr39")


def _is_significant(character: str) -> bool:
    """Letters, digits, and the marks that many scripts write their vowels with."""
    return unicodedata.category(character)[0] in "LNM"


_RESERVED_SKELETONS = {keys(name).skeleton for name in RESERVED}
