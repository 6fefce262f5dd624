"""The particulars of a moderator's act: stored as members, and worded when they are shown."""

import json
from collections.abc import Callable

_OPTIONAL = ("days", "reason")
_SENTENCES = {
    frozenset({"report"}): "report {report}",
    frozenset({"parlor", "game"}): "{parlor}/{game}",
    frozenset({"parlor", "game", "reason"}): "{parlor}/{game} {reason}",
    frozenset({"uses"}): "{uses} use(s), with no end",
    frozenset({"uses", "days"}): "{uses} use(s), for {days:g} day(s)",
    frozenset(): "with no end",
    frozenset({"reason"}): "with no end: {reason}",
    frozenset({"days"}): "for {days:g} day(s)",
    frozenset({"days", "reason"}): "for {days:g} day(s): {reason}",
}


def particulars(**members: str | float) -> str:
    """No `days` means no end, and no `reason` that none was given."""
    return json.dumps(
        {key: it for key, it in members.items() if it or key not in _OPTIONAL}, ensure_ascii=False
    )


def in_words(act: str, detail: str) -> str:
    """An announcement is its writer's own words, and 0.2 stored words for every act."""
    if act == "announce" or not detail.startswith("{"):
        return detail
    members = json.loads(detail)
    return _SENTENCES[frozenset(members)].format_map(members)


def reworded(detail: str, reword: Callable[[str], str]) -> str:
    """Change what a moderator wrote about a person, and nothing else."""
    if not detail.startswith("{"):
        return reword(detail)
    members = json.loads(detail)
    return particulars(**members | {"reason": reword(members.get("reason", ""))})
