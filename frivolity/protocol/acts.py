"""The particulars of a moderator's act: stored as members, and worded when they are shown."""

import json
from collections.abc import Callable

from frivolity.i18n import Plural, Words, mark

_OPTIONAL = ("days", "reason")
_SENTENCES = {
    frozenset({"report"}): mark("report {report}"),
    frozenset({"parlor", "game"}): "{parlor}/{game}",
    frozenset({"parlor", "game", "reason"}): "{parlor}/{game} {reason}",
    frozenset({"uses", "span"}): Plural("{uses} use, {span}", "{uses} uses, {span}", by="uses"),
    frozenset({"span"}): "{span}",
    frozenset({"span", "reason"}): "{span}: {reason}",
}


def particulars(**members: str | float) -> str:
    """No `days` means no end, and no `reason` that none was given."""
    return json.dumps(
        {key: it for key, it in members.items() if it or key not in _OPTIONAL}, ensure_ascii=False
    )


def in_words(act: str, detail: str, words: Words) -> str:
    """An announcement is its writer's own words, and 0.2 stored words for every act."""
    if act == "announce" or not detail.startswith("{"):
        return detail
    members = json.loads(detail)
    if days := members.pop("days", 0):
        members["span"] = words.tn("for {count} day", "for {count} days", days)
    elif frozenset(members) not in _SENTENCES:
        members["span"] = words.t("with no end")
    return words.t(_SENTENCES[frozenset(members)], **members)


def reworded(detail: str, reword: Callable[[str], str]) -> str:
    """Change what a moderator wrote about a person, and nothing else."""
    if not detail.startswith("{"):
        return reword(detail)
    members = json.loads(detail)
    return particulars(**members | {"reason": reword(members.get("reason", ""))})
