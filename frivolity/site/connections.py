"""Where the site pushes events: a browser's tab, or a program's stream."""

from collections.abc import Callable
from dataclasses import dataclass

from frivolity.protocol.messages import Event, encode


@dataclass(eq=False, slots=True)
class Connection:
    write: Callable[[bytes], None]
    hang_up: Callable[[], None]
    account: str = ""
    """Without one, it can only look at the lobby."""
    token: str = ""
    """Of the session in which it was opened, if any."""
    hears: Callable[[str], bool] = lambda account: False
    """Whether it is shown that player's chat."""
    looks: int = 0
    """How often it has looked away, so that a slow request can tell that it is out of date."""
    _leave: Callable[["Connection"], object] | None = None

    def send(self, event: Event) -> None:
        self.write(encode(event))

    def look_at(self, leave: Callable[["Connection"], object] | None) -> None:
        """It looks at one thing at a time. `leave` is called when it turns to another."""
        before, self._leave = self._leave, leave
        self.looks += 1
        if before:
            before(self)
