"""Measuring a throw-away host under load, for `frivolity bench`."""
