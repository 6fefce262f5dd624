"""Telling players of their games, by XMPP message, email and webhook."""
