"""Running tournaments. Their pairings and standings come from `frivolity.tournament`."""
