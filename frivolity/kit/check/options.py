"""Whether players can set an option."""

from frivolity.game.ruleset import Ruleset
from frivolity.kit.check.findings import Flaw, Kind
from frivolity.kit.check.generated_inputs import option_values
from frivolity.kit.check.script import Script
from frivolity.kit.check.shrink import Failure
from frivolity.protocol.errors import Code, Fault, Refusal
from frivolity.protocol.values import Value
from frivolity.runtime.limits import time_budget
from frivolity.table.match import RulesetError
from frivolity.table.setup import Setup


def check_option(
    ruleset: Ruleset, key: str, seed: int, seconds: float, notes: list[str]
) -> Failure | None:
    """One value that takes effect is enough: a setting may round a value, or object to it."""
    option, seats = ruleset.options[key], ruleset.seats
    name, *leading = option.set_by
    setup = Setup(ruleset, lambda: time_budget(seconds), ruleset.with_defaults({}), seats)
    others = [value for value in option_values(option) if value != option.default]

    def failure(value: Value, outcome: str) -> Failure:
        call = f"game.{name}({', '.join(map(repr, [*leading, value]))})"
        flaw = Flaw(Kind.OPTION, f"The option {key} cannot be set: {call} {outcome}.")
        return Failure(flaw, Script(seed, list(seats), {key: value}))

    ignored = []
    for value in others or [option.default]:
        if name not in ruleset.settings:
            return failure(value, "is not a @setting")
        try:
            arguments = ruleset.settings[name].signature.accept([*leading, value])
            if setup.configured(name, arguments).options[key] != option.default or not others:
                return None
            ignored.append(value)
        except RulesetError as error:
            return Failure(Flaw.of(error), Script(seed, list(seats), {key: value}))
        except (Refusal, Fault) as error:
            if isinstance(error, Fault) and error.code != Code.ARGUMENT_VALUE:
                return failure(value, f"fails with: {error}")
    if ignored:
        return failure(ignored[0], "leaves it as it was")
    notes.append(f"The option {key} may be unchecked: set alone, each value tried is refused.")
    return None
