"""The words of notices. They have a game's name and a link, and nothing that a player wrote."""

import hmac
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from frivolity.game.ruleset import Ruleset
from frivolity.i18n import Words, mark
from frivolity.store.notices import Kind, Notice
from frivolity.table.wording import terms_in_words

MOST_ITEMS = 10

SENTENCES: dict[Kind, str] = {
    "start": mark("Your tournament game of {game} has begun."),
    "over": mark("Your game of {game} is over."),
    "turn": mark("It is your turn in {game}."),
    "secret_turn": mark("A new turn has begun in {game}, and you may have a move."),
    "offer": mark("An offer or a request waits for your answer in {game}."),
    "challenge": mark("You are challenged to {game}."),
    "time": mark("Time is nearly up in {game}."),
    "webhook_off": mark("Your webhook refused a notice, so it has been turned off."),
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


def latest(notices: Iterable[Notice]) -> list[Notice]:
    """The one that is said of each table."""
    ordered = sorted(notices, key=lambda each: list(SENTENCES).index(each.kind))
    return list({each.table_id: each for each in ordered}.values())


def brief(notice: Notice, game: Ruleset, words: Words) -> tuple[str, str]:
    """A title, and any words to go under it."""
    return words.t(SENTENCES[notice.kind], game=_name(game, words)), _terms(notice, words).strip()


def digest(
    notices: Mapping[Notice, Ruleset], link: Callable[[Notice], str], words: Words
) -> Message:
    """Each notice comes with its game."""
    names = {notice: _name(game, words) for notice, game in notices.items()}
    all_tables = latest(notices)
    shown = sorted(all_tables, key=lambda x: (x.kind != "webhook_off", x.expires))
    shown = shown[:MOST_ITEMS]
    sentences = [words.t(SENTENCES[each.kind], game=names[each]) for each in shown]
    lines = [
        f"{text} {link(each)}{_terms(each, words)}"
        for text, each in zip(sentences, shown, strict=True)
    ]
    if more := len(all_tables) - len(shown):
        lines.append(
            words.tn("There is news of {count} more.", "There is news of {count} more.", more)
        )
    game, *others = set(names.values())
    if len(all_tables) == 1:
        subject = sentences[0].rstrip(".。")
    elif others:
        subject = words.t("News of your games")
    else:
        subject = words.t("News of your games of {game}", game=game)
    items = [{"kind": each.kind, "game": notices[each].name, "link": link(each)} for each in shown]
    return Message(subject, "\n".join(lines), items)


def _name(game: Ruleset, words: Words) -> str:
    return words.of_game(game.folder).find(game.name, context="game") or game.name


def _terms(notice: Notice, words: Words) -> str:
    """A challenge's are its occasion, unless 0.2 queued it."""
    terms = json.loads(notice.occasion or "{}") if notice.kind == "challenge" else {}
    return f"\n{terms_in_words(words, **terms)}" if terms else ""
