"""The rules of a Volity table, with no network, clock or disk: events in, effects out."""
