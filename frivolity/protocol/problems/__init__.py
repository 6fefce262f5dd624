"""The one error, and the catalogues that have its words.

Code raises and compares a problem's `code`. Only a door, where a person or a Volity client is
answered, turns it into a sentence.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from frivolity.i18n import Plural, Words
from frivolity.protocol.problems import api, formats, limits, members, play, requests, tournaments
from frivolity.protocol.problems.faults import FAULTS
from frivolity.protocol.problems.kinds import Code, Kind
from frivolity.protocol.problems.refusals import as_sentence, word

__all__ = ["CATALOGUE", "ON_THE_WIRE", "Kind", "Param", "Problem", "Refused"]

Param = str | int | float | list[str]

_OTHERS_WORDS = ("{text}", "{error}")
"""Those of a ruleset, a library or another program, which need not be a sentence."""
_FIELD = re.compile(r"\{(\w+)[^}]*\}")
_KINDS = {
    Code.NETWORK: Kind.UNAVAILABLE,
    Code.UNKNOWN_METHOD: Kind.NOT_FOUND,
    Code.FORBIDDEN: Kind.FORBIDDEN,
    Code.INTERNAL: Kind.INTERNAL,
    Code.WRONG_STATE: Kind.CONFLICT,
}

ON_THE_WIRE: dict[str, tuple[Code, str]] = {
    **{code: (number, text) for number, texts in FAULTS.items() for code, text in texts.items()},
    **dict.fromkeys(limits.CATALOGUE[Kind.LIMITED], (Code.WRONG_STATE, limits.ON_THE_WIRE)),
}
"""What a Volity client is told. A person reads the same, unless a feature has other words."""

CATALOGUE: dict[str, tuple[Kind, str]] = {
    code: (_KINDS.get(number, Kind.INVALID), text if text in _OTHERS_WORDS else as_sentence(text))
    for code, (number, text) in ON_THE_WIRE.items()
} | {
    code: (kind, sentence)
    for feature in (api, formats, limits, requests, members, play, tournaments)
    for kind, sentences in feature.CATALOGUE.items()
    for code, sentence in sentences.items()
}


def message_of(sentence: str) -> str:
    """As the catalogues have it: with no format in its placeholders."""
    return sentence if isinstance(sentence, Plural) else _FIELD.sub(r"{\1}", sentence)


class Problem(Exception):
    def __init__(
        self,
        code: str,
        params: Mapping[str, Param] | None = None,
        retry_after: int | None = None,
    ) -> None:
        super().__init__(code)
        self.code = code
        self.params = dict(params or {})
        self.retry_after = retry_after
        """In seconds, if the same request may succeed then."""

    @property
    def kind(self) -> Kind:
        return CATALOGUE[self.code][0]

    def __str__(self) -> str:
        return self.say(Words())

    def say(self, words: Words) -> str:
        sentence = CATALOGUE[self.code][1]
        if sentence in _OTHERS_WORDS:
            return as_sentence(self.fill(sentence))
        values: dict[str, object] = {it[1]: self.fill(it[0]) for it in _FIELD.finditer(sentence)}
        if isinstance(sentence, Plural):
            values[sentence.by] = self.params[sentence.by]
        return words.t(message_of(sentence), **values)

    def fill(self, sentence: str) -> str:
        params = {
            key: ", ".join(it) if isinstance(it, list) else it for key, it in self.params.items()
        }
        return sentence.format_map(params)

    def dump(self) -> str:
        return msgspec.json.encode([self.code, self.params, self.retry_after]).decode()

    @staticmethod
    def load(dumped: object) -> "Problem":
        """Raises `ValueError` unless it is from `dump`, and the catalogue can word it."""
        try:
            shape = tuple[str, dict[str, Param], int | None]
            problem = Problem(*msgspec.json.decode(str(dumped), type=shape))
            str(problem)
        except (msgspec.DecodeError, LookupError, TypeError) as error:
            raise ValueError("not a problem that this version knows") from error
        return problem

    def worded(self, words: Words) -> dict[str, object]:
        """As a page or a program gets it."""
        return {
            "code": self.code,
            "params": self.params,
            "retry_after": self.retry_after,
            "is_temporary": self.retry_after is not None or self.kind is Kind.UNAVAILABLE,
            "detail": self.say(words),
        }


class Refused(Problem):
    """A refusal by the rules. Its code is its token, and its `args` are tokens too."""

    def __init__(
        self, tokens: Sequence[str], sentences: Mapping[str, str], folder: Path | None = None
    ) -> None:
        super().__init__(tokens[0], {"args": list(tokens[1:])})
        self._tokens = tokens
        self._sentences = sentences
        self._folder = folder

    @property
    def kind(self) -> Kind:
        return Kind.CONFLICT

    def say(self, words: Words) -> str:
        return word(self._tokens, self._sentences, words.of_game(self._folder))
