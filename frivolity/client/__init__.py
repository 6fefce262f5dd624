"""A Volity player in Python, for bots, the command line and the browser's gateway."""
