"""Whether a refusal can be put into words."""

import re

from frivolity.game.ruleset import Ruleset
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.protocol.errors import Fault, Refusal


def check_sentences(ruleset: Ruleset, objection: Refusal | Fault) -> None:
    if not isinstance(objection, Refusal):
        return
    sentences = ruleset.game.sentences
    for token in objection.tokens:
        namespace, _, name = token.partition(".")
        if namespace == "game" and name not in sentences:
            text = f"The refusal {objection} has no sentence for {name!r}."
            raise Flaw(Kind.SENTENCE, text, name)
    token, *arguments = objection.tokens
    sentence = sentences.get(token.removeprefix("game."), "")
    for slot in re.findall(r"\{(\d+)\}", sentence):
        if int(slot) >= len(arguments):
            text = f"The refusal {objection} has no argument for {{{slot}}} in {sentence!r}."
            raise Flaw(Kind.SENTENCE, text, token)
