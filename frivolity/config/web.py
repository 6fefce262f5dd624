"""`web:`, the browser client."""

from dataclasses import dataclass

from frivolity.config.basics import Port, Text
from frivolity.config.schema import Section


@dataclass
class WebSettings(Section):
    host: Text = "127.0.0.1"
    port: Port = 8080
    guests: bool = True
