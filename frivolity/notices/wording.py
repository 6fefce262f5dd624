"""The words of notices. They have a game's name and a link, and nothing that a player wrote."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from frivolity.store.notices import Kind, Notice

MOST_ITEMS = 10

SENTENCES: dict[Kind, str] = {
    "over": "Your game of {game} is over.",
    "turn": "It is your turn in {game}.",
    "secret_turn": "A new turn has begun in {game}, and you may have a move.",
    "challenge": "You are challenged to {game}.",
    "time": "Time is nearly up in {game}.",
}
"""Of several for one table, only the last in this order is said."""


class Message(NamedTuple):
    subject: str
    text: str
    items: list[dict[str, str]]
    """For a program: `kind`, `game` and `link`."""


def digest(notices: Iterable[Notice], game: str, link: Callable[[Notice], str]) -> Message:
    order = list(SENTENCES)
    latest = {each.table_id: each for each in sorted(notices, key=lambda x: order.index(x.kind))}
    shown = sorted(latest.values(), key=lambda each: each.expires)[:MOST_ITEMS]
    sentences = [SENTENCES[each.kind].format(game=game) for each in shown]
    lines = [f"{words} {link(each)}" for words, each in zip(sentences, shown, strict=True)]
    if more := len(latest) - len(shown):
        lines.append(f"There is news of {more} more.")
    subject = sentences[0].rstrip(".") if len(latest) == 1 else f"News of your games of {game}"
    items = [{"kind": each.kind, "game": game, "link": link(each)} for each in shown]
    return Message(subject, "\n".join(lines), items)
