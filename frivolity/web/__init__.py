"""The browser client: its pages, and the gateway that plays over XMPP for each visitor."""

from frivolity.web.service import Web, preflight

__all__ = ["Web", "preflight"]
