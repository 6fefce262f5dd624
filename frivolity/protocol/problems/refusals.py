"""A refusal's tokens, in Volity's sentences and the ruleset's."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from frivolity.i18n import Words

VOLITY = {
    "offline": "This game is closed to new tables for now.",
    "referee_not_ready": "The table is still being set up.",
    "game_in_progress": "That has to wait until the game is suspended or over.",
    "game_not_in_progress": "No game is being played.",
    "authorizing_in_progress": "The game is about to start.",
    "jid_present": "That player is already here.",
    "jid_not_present": "That player is not at the table.",
    "jid_not_ready": "That player is still arriving.",
    "not_seated": "Take a seat first.",
    "are_seated": "Stand up first.",
    "no_seat": "Every seat is taken.",
    "seat_not_available": "That seat is not part of this game.",
    "empty_seats": "A seat that the game needs is empty.",
    "bad_config": "These options do not make a game.",
    "not_your_turn": "It is not your turn.",
    "relay_failed": "{0} could not be reached.",
    "no_bots_provided": "This game has no bots.",
    "bot_not_available": "That bot is not available.",
    "not_bot": "That player is not a bot.",
    "bot_seated": "The bot has to leave its seat first.",
    "players_not_responding": "The game cannot start, because these players did not answer: {0}.",
    "players_not_authorized": "The game cannot start, because these players did not agree: {0}.",
    "game_record_conflict": "The bookkeeper has another game open at this table.",
    "game_record_missing": "The bookkeeper has no record of this game.",
    "prepare_game_failure": "The game cannot start: {0}.",
}


def word(tokens: Sequence[str], sentences: Mapping[str, str], words: Words) -> str:
    """`sentences` are the ruleset's. A token that has none is shown by its name."""

    def look_up(token: str) -> str | None:
        space, _, name = token.partition(".")
        if space == "literal":
            return name
        if space == "seat":
            return words.find(label(name), context="label") or label(name)
        english = (VOLITY if space == "volity" else sentences).get(name)
        return english and words.t(english)

    def argument(token: str) -> str:
        known = look_up(token)
        return token.partition(".")[2].replace("_", " ") if known is None else known

    args = {str(index): argument(token) for index, token in enumerate(tokens[1:])}
    if (template := look_up(tokens[0])) is None:
        name = label(tokens[0].partition(".")[2])
        return as_sentence(f"{name}: {', '.join(args.values())}" if args else name)
    return re.sub(r"\{(\d+)\}", lambda slot: args.get(slot[1], slot[0]), template)


def as_sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def label(name: str) -> str:
    spaced = re.sub(r"([A-Za-z]{2})(\d)", r"\1 \2", name.replace("_", " "), count=1)
    return spaced[:1].upper() + spaced[1:]


def with_words(game: Mapping[str, Any], words: Words) -> dict[str, Any]:
    """A game's description for a page, which words the tokens of an objection or a message."""
    sentences = game["sentences"] | {f"volity.{name}": it for name, it in VOLITY.items()}
    labels = {it: found for it in labels_of(game) if (found := words.find(it, context="label"))}
    return {**game, "sentences": {k: words.t(v) for k, v in sentences.items()}, "labels": labels}


def labels_of(game: Mapping[str, Any]) -> list[str]:
    """The English for those identifiers of a ruleset's declaration that a page may show."""
    names = [*game["seats"]]
    for option in game["options"]:
        names += [option["key"], *option.get("choices", ())]
    for move, parameters in game["moves"].items():
        names += [move, *(each["name"] for each in parameters)]
    return [label(each) for each in names if isinstance(each, str)]
