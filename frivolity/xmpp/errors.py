"""Why a request got no answer from the one it was meant for."""

from xml.etree.ElementTree import Element

from frivolity.protocol.errors import Code, Fault
from frivolity.protocol.problems import Problem


class Unreachable(Fault):
    """Our link is down, or time ran out."""

    def __init__(self, why: Problem | str) -> None:
        super().__init__(Code.NETWORK, why)


class Bounced(Unreachable):
    """An XMPP error came back."""

    def __init__(self, condition: str, explanation: str = "", says_wait: bool = False) -> None:
        code = "bounced_with_text" if explanation else "bounced"
        super().__init__(Problem(code, {"condition": condition, "text": explanation}))
        self.condition = condition
        self.says_wait = says_wait
        """Whether the XMPP error is of the type `wait`."""

    @staticmethod
    def in_stanza(stanza: Element) -> "Bounced":
        error = stanza.find("error")
        if error is None:
            return Bounced("undefined-condition")
        condition = next((each.tag for each in error if each.tag != "text"), "undefined-condition")
        return Bounced(
            condition[:50], error.findtext("text", "")[:200], error.get("type") == "wait"
        )


class Expelled(Bounced):
    """A room has put us out on purpose. The condition is `kicked`, `banned` or `members-only`."""
