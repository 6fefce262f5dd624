"""Checking a ruleset by playing it at random.

`random_play` chooses the steps of a game, a `trial` takes them and raises the first flaw that it
sees, and `shrink` looks for a shorter script with the same flaw. `run` joins the three.
A trial has `secrecy` and `hooks` compare its game with copies that `fork` makes.
"""
