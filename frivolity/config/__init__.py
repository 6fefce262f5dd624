"""The operator's YAML file: what it may say, and what is wrong with it."""
