"""The service tree, which joins tables, links and the store."""
