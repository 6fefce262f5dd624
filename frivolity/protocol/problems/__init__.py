"""The one error, and the catalogues that have its words.

Code raises and compares a problem's `code`. Only a door, where a person or a Volity client is
answered, turns it into a sentence.
"""

from collections.abc import Mapping

from frivolity.protocol.problems import members, play, requests
from frivolity.protocol.problems.kinds import Kind

__all__ = ["CATALOGUE", "Kind", "Param", "Problem"]

Param = str | int | float | list[str]

CATALOGUE: dict[str, tuple[Kind, str]] = {
    code: (kind, sentence)
    for feature in (requests, members, play)
    for kind, sentences in feature.CATALOGUE.items()
    for code, sentence in sentences.items()
}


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
        params = {
            key: ", ".join(it) if isinstance(it, list) else it for key, it in self.params.items()
        }
        return CATALOGUE[self.code][1].format_map(params)

    def worded(self) -> dict[str, object]:
        """As a page or a program gets it."""
        return {
            "code": self.code,
            "params": self.params,
            "retry_after": self.retry_after,
            "is_passing": self.retry_after is not None or self.kind is Kind.UNAVAILABLE,
            "detail": str(self),
        }
