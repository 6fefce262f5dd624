"""The Content-Security-Policy: nothing from another host, and nothing inline but what is named."""

import base64
import hashlib


def allowing(script: str = "", style: str = "") -> str:
    """Each is the whole text of one inline element."""
    return (
        f"default-src 'none'; script-src 'self'{_hash(script)}; style-src 'self'{_hash(style)};"
        " img-src 'self' data:; font-src 'self' data:; media-src 'self' data:;"
        " connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'; require-trusted-types-for 'script'"
    )


def _hash(text: str) -> str:
    return text and f" 'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
