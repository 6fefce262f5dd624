"""Why a request got no answer from the one it was meant for."""

from xml.etree.ElementTree import Element

from frivolity.protocol.errors import Code, Fault


class Unreachable(Fault):
    """Our link is down, or time ran out."""

    def __init__(self, text: str) -> None:
        super().__init__(Code.NETWORK, text)


class Bounced(Unreachable):
    """An XMPP error came back."""

    def __init__(self, condition: str, explanation: str = "", is_temporary: bool = False) -> None:
        super().__init__(f"{condition}: {explanation}" if explanation else condition)
        self.condition = condition
        self.is_temporary = is_temporary

    @staticmethod
    def of(stanza: Element) -> "Bounced":
        error = stanza.find("error")
        if error is None:
            return Bounced("undefined-condition")
        condition = next((each.tag for each in error if each.tag != "text"), "undefined-condition")
        return Bounced(
            condition[:50], error.findtext("text", "")[:200], error.get("type") == "wait"
        )


class Expelled(Bounced):
    """A room has put us out on purpose. The condition is `kicked`, `banned` or `members-only`."""
