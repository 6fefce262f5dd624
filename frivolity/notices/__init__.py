"""Telling players of their games, by XMPP message, email, webhook and push."""
