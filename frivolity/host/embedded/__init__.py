"""A private Prosody on loopback, for a host with no XMPP server of its own."""
