"""The addresses at which one XMPP server can be reached."""

from frivolity.xmpp.srv import Target


class Nodes:
    """Links that share this stay with a node until it gives one of them no login."""

    def __init__(self, *targets: Target) -> None:
        self._targets = targets
        self._index = 0
        self.is_cluster = len(targets) > 1

    @property
    def current(self) -> Target:
        return self._targets[self._index]

    def blame(self, target: Target) -> None:
        """Many links may blame one node at once, and must not pass over the next."""
        if target == self.current:
            self._index = (self._index + 1) % len(self._targets)
