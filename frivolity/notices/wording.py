"""The words of notices. They have a game's name and a link, and nothing that a player wrote."""

import hmac
import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from frivolity.store.notices import Kind, Notice
from frivolity.table.wording import terms_in_words

MOST_ITEMS = 10

SENTENCES: dict[Kind, str] = {
    "start": "Your tournament game of {game} has begun.",
    "over": "Your game of {game} is over.",
    "turn": "It is your turn in {game}.",
    "secret_turn": "A new turn has begun in {game}, and you may have a move.",
    "offer": "An offer or a request waits for your answer in {game}.",
    "challenge": "You are challenged to {game}.",
    "time": "Time is nearly up in {game}.",
    "webhook_off": "Your webhook refused a notice, so it has been turned off.",
}
"""Of several for one table, only the last in this order is said."""


class Message(NamedTuple):
    subject: str
    text: str
    items: list[dict[str, str]]
    """For a program: `kind`, `game` and `link`."""


def message_id(notices: Sequence[Notice], key: str) -> str:
    """The same at each try of the same notices, so that a copy can be known for one."""
    lasting = sorted((*each[:4], f"{each.expires:.3f}") for each in notices)
    return hmac.new(key.encode(), repr(lasting).encode(), "sha256").hexdigest()[:32]


def digest(notices: Mapping[Notice, str], link: Callable[[Notice], str]) -> Message:
    """Each notice comes with the name of its game."""
    order = list(SENTENCES)
    latest = {each.table_id: each for each in sorted(notices, key=lambda x: order.index(x.kind))}
    shown = sorted(latest.values(), key=lambda x: (x.kind != "webhook_off", x.expires))
    shown = shown[:MOST_ITEMS]
    sentences = [SENTENCES[each.kind].format(game=notices[each]) for each in shown]
    lines = [
        f"{words} {link(each)}{_terms(each)}" for words, each in zip(sentences, shown, strict=True)
    ]
    if more := len(latest) - len(shown):
        lines.append(f"There is news of {more} more.")
    game, *others = set(notices.values())
    subject = "News of your games" if others else f"News of your games of {game}"
    subject = sentences[0].rstrip(".") if len(latest) == 1 else subject
    items = [{"kind": each.kind, "game": notices[each], "link": link(each)} for each in shown]
    return Message(subject, "\n".join(lines), items)


def _terms(notice: Notice) -> str:
    """A challenge's are its occasion, unless 0.2 queued it."""
    terms = json.loads(notice.occasion or "{}") if notice.kind == "challenge" else {}
    return f"\n{terms_in_words(**terms)}" if terms else ""
