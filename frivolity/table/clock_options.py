"""A ruleset's own calls for the table's clock: options that set it, and `CLOCKS` to show it."""

from collections.abc import Mapping

from frivolity.game.ruleset import Ruleset
from frivolity.game.timing import CLOCKS, ClockOption
from frivolity.protocol.values import Value
from frivolity.table.terms import Terms


def terms_set_by(ruleset: Ruleset, options: Mapping[str, Value]) -> Terms:
    """Those of an open table, unless the options give a bank."""
    struct: dict[str, Value] = {
        option.sets: options[key] * option.unit
        for key, option in ruleset.options.items()
        if isinstance(option, ClockOption)
    }
    return Terms.parse(struct) if struct.get("bank") else Terms()


def fill(value: Value, clocks: Mapping[str, float]) -> Value:
    """With no clocks to show, the value is left as it is."""
    if not clocks:
        return value
    if isinstance(value, dict):
        return dict(clocks) if value == CLOCKS else {k: fill(v, clocks) for k, v in value.items()}
    return [fill(each, clocks) for each in value] if isinstance(value, list | tuple) else value
