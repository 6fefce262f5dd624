"""`frivolity game dev`: a page on which an author plays every seat of a game while writing it.

The page keeps the game, as a `Line` of steps, and the server plays that afresh under the rules as
they now are. So reloading the rules, stepping back and restarting the server are all one thing.
"""
