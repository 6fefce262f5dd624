"""Pairings and standings of every format, as functions of plain data. Nothing here does I/O."""
