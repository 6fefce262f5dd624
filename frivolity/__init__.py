"""A host for turn-based multiplayer games on the Volity protocol."""
