"""The entries under `parlors:` and `factories:`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

from frivolity.config.basics import Account, Count, Domain, GameName, Jid, Seconds, ServiceJid, Text
from frivolity.config.schema import INHERITED, Section, between, read_word
from frivolity.game.ruleset import load_ruleset
from frivolity.protocol import jids
from frivolity.protocol.errors import Fault
from frivolity.protocol.values import Value
from frivolity.table.table import Policy, Reaction, Terms, is_language


def _language(typed: str) -> str:
    code = typed.strip()
    if not is_language(code):
        raise ValueError(f"expected a two-letter code, such as en, not {code[:40]!r}")
    return code.lower()


@dataclass(kw_only=True)
class GameAccount(Account):
    """An account that offers one ruleset to the public."""

    game: GameName
    bookkeeper: ServiceJid = ""
    description: Text = ""
    website: Text = ""
    contact_email: Text = ""
    contact_jid: Jid = ""
    visible: bool = True
    bot_pause: Annotated[float, between(0, 60)] = 0.4


@dataclass
class Recommendation(Section):
    """Someone else's bots: one algorithm of a factory or, with no `uri`, all that it has."""

    jid: ServiceJid
    uri: Text = ""
    name: Text = ""


@dataclass
class DefaultTerms(Section):
    """The terms that a parlor's tables begin with."""

    bank: int | None = None
    increment: int | None = None
    per_move: int | None = None
    rated: bool = False

    def parse(self) -> Terms:
        return Terms.parse({key: value for key, value in vars(self).items() if value is not None})


@dataclass(kw_only=True)
class ParlorSettings(GameAccount):
    muc: Domain = field(default="", metadata=INHERITED)
    factories: list[Recommendation] = field(default_factory=list)
    language: Annotated[str, _language] = Policy.language
    timeout: Count = Policy.timeout
    max_timeout: Count = Policy.max_timeout
    timeout_reaction: Reaction = Policy.timeout_reaction
    cleanup_timeout: Seconds = Policy.cleanup_timeout
    suspended_timeout: Seconds = Policy.suspended_timeout
    sleep_after: Seconds = 60
    new_table_timeout: Seconds = Policy.new_table_timeout
    terms: DefaultTerms = field(default_factory=DefaultTerms)
    options: dict[str, str] = field(default_factory=dict)
    front_page: bool | None = None

    @property
    def is_on_front_page(self) -> bool:
        if self.front_page is None:
            return load_ruleset(self.game).game.game_kind != "research"
        return self.front_page

    def usual_options(self) -> dict[str, Value]:
        """Those that its tables begin with, in place of the game's defaults."""
        return dict(self._read_option(name) for name in self.options)

    def recommends(self, account: str) -> bool:
        """Whether one of its factories is on this account."""
        return bool(self.factories) and any(jids.bare(it.jid) == account for it in self.factories)

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.timeout > self.max_timeout:
            yield "timeout", f"must be at most max_timeout ({self.max_timeout})"
        try:
            self.terms.parse()
        except Fault as fault:
            yield "terms", fault.text
        for name in self.options if self.game else ():
            try:
                self._read_option(name)
            except ValueError as error:
                yield f"options.{name}", str(error)

    def _read_option(self, name: str) -> tuple[str, Value]:
        declared = load_ruleset(self.game).options
        if not (option := {key.lower(): it for key, it in declared.items()}.get(name)):
            known = f"its options are {', '.join(declared)}" if declared else "it has none"
            raise ValueError(f"{self.game} has no such option; {known}")
        if option.clock or option.set_by != (option.key,):
            raise ValueError("this option can be set only at a table")
        kind, text = type(option.default), self.options[name]
        value = text if kind is str else read_word(kind, text)
        if option.choices is not None and value not in option.choices:
            raise ValueError(f"expected {_one_of(option.choices)}, not {text[:40]!r}")
        return option.key, value


def _one_of(choices: Sequence[object]) -> str:
    if isinstance(choices, range) and len(choices) > 6:
        steps = f", in steps of {choices.step}" if choices.step > 1 else ""
        return f"{choices[0]} to {choices[-1]}{steps}"
    return " or ".join(map(str, choices))


@dataclass(kw_only=True)
class FactorySettings(GameAccount):
    def problems(self) -> Iterator[tuple[str, str]]:
        if self.game and not load_ruleset(self.game).bots:
            yield "game", "this game has no bots, and lists no moves for the free one"
