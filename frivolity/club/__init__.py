"""Members, their names, moderation and pairing. Nothing here knows HTTP."""
