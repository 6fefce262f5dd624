"""A referee's news, with names in place of addresses. The page puts it into sentences."""

from collections.abc import Callable, Iterator

from frivolity.protocol.values import Value
from frivolity.site.game_notes import GameNotes
from frivolity.site.names import told_apart


class NewsReader:
    def __init__(self, name_of: Callable[[str], str]) -> None:
        self._name_of = name_of
        self._wanted_to_kill = ""
        self._last: int | None = None

    def unread(self, news: list[Value], notes: GameNotes | None) -> Iterator[Value]:
        """`notes` must be from before this news, and so name who had each seat until then."""
        if self._last is None:
            # Earlier games are nothing to a newcomer.
            self._last = max((it["number"] for it in news if it["kind"] == "ended"), default=-1)
        forfeits = []
        for item in [each for each in news if each["number"] > self._last]:
            self._last = item["number"]
            named = self._named(item, notes.names if notes else {})
            if item["kind"] == "forfeit":
                forfeits.append({"seat": item["seat"], "reason": item["reason"]})
            elif item["kind"] == "setting" and item["key"] == "kill_game":
                self._wanted_to_kill = named["by"]
            elif item["kind"] == "ended":
                if item["reason"] == "killed":
                    named["by"] = self._wanted_to_kill
                ours = notes if notes and notes.facts.get("id") == item["game_id"] else None
                named["names"] = told_apart(ours.names) if ours else {}
                named["absent"] = ours.facts["vacant"] if ours else []
                if ours:
                    ours.ending = {**named, "forfeits": forfeits}
            yield named

    def _named(self, item: Value, by_seat: dict[str, str]) -> dict[str, Value]:
        by, jid, first = item.get("by"), item.get("jid"), next(iter(item.get("players", [])), "")
        return {
            **item,
            "by": by and self._name_of(by),
            "name": jid and self._name_of(jid),
            "who": by_seat.get(item.get("seat", "")) or (first and self._name_of(first)),
        }


def reword_news(item: Value, reword: Callable[[str], str]) -> None:
    """Change the names in an item that has been read."""
    item |= {key: reword(item[key]) for key in ("by", "name", "who") if item.get(key)}
    if "names" in item:
        item["names"] = {seat: reword(name) for seat, name in item["names"].items()}
