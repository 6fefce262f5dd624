"""The calls that players make on a table. `handling.py` has the checks that all of them pass.

A handler must refuse before it changes anything.
"""
