"""The shipped rulesets, one folder each, written on `frivolity.game` alone."""
