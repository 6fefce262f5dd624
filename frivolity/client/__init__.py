"""A Volity player in Python, for bots, the command line and the site."""
