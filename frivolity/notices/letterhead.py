"""The club's name and logo on its mail."""

import re
from dataclasses import dataclass
from email.header import Header
from email.message import EmailMessage
from email.utils import formataddr
from html import escape

from frivolity.config.web import ClubSettings


@dataclass(frozen=True)
class Letterhead:
    club: ClubSettings
    site_url: str

    def sender(self, address: str) -> str:
        """For a raw `From` header."""
        name = " ".join(self.club.name.split())
        if name.isascii():
            return formataddr((name, address))
        encoded = Header(name, "utf-8", header_name="From").encode(linesep="\r\n")
        return f"{encoded} <{address}>"

    def signed(self, text: str) -> str:
        return f"{text}\n\n-- \n{self.club.name}"

    def add_logo(self, mail: EmailMessage, text: str) -> None:
        """Only a club that has one sends HTML, beside the same text."""
        if not self.club.logo:
            return
        # A player's words may hold any address, so only the site's own become links.
        ours = rf"{re.escape(escape(self.site_url))}/[\w/#%=.~-]*[\w/=-]"
        body = re.sub(ours, r'<a href="\g<0>">\g<0></a>', escape(text)).replace("\n", "<br>\n")
        logo = f'<img src="{escape(self.site_url)}/logo" alt="" height="48" align="middle">'
        html = f"<h2>{logo} {escape(self.club.name)}</h2>\n<p>{body}</p>\n"
        mail.add_alternative(html, subtype="html", cte="quoted-printable")
