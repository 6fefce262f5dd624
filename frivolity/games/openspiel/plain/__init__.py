"""Each game that can be hosted, with its parameters and secrets, and their generic view."""
