"""The bot factory service."""
