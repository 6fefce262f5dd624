"""Volity's vocabulary, shared by every other package: values, errors, addresses, calls."""
