"""Takes deleted members' names out of the chat that open pages show."""

from collections.abc import Callable, Iterable

from frivolity.runtime.services import Service
from frivolity.site.people import People
from frivolity.site.table_session import TableSession


class NameEraser(Service):
    def __init__(
        self, people: People, _: object, sessions: Callable[[], Iterable[TableSession]], __: object
    ) -> None:
        def erase(account: str, table_ids: set[str], reword: Callable[[str], str]) -> None:
            for session in sessions():
                if session.id in table_ids or account in session.named:
                    session.erase_name(account, reword)

        people.on_delete.append(erase)
