"""Taking a deleted member's name out of text. Only its digest is kept until that is done."""

import hashlib
import re

from frivolity.site.names import DELETED

_WORD_START = re.compile(r"(?<!\w)\S")
_WORD = re.compile(r"\w")


def digest(name: str) -> str:
    return f"{len(name)} {hashlib.sha256(name.lower().encode()).hexdigest()}"


def without(name_digest: str, text: str) -> str:
    """In any case, but not as part of a longer word."""
    length = int(name_digest.split()[0])
    for start in reversed([each.start() for each in _WORD_START.finditer(text)]):
        end = start + length
        if not _WORD.match(text, end) and digest(text[start:end]) == name_digest:
            text = text[:start] + DELETED + text[end:]
    return text
