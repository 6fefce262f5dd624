"""OpenSpiel's games, by one adapter. See docs/openspiel.md."""
