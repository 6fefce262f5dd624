"""Twisted's service classes, with the annotations that they lack."""

from typing import TYPE_CHECKING, Any

from twisted.application import service
from twisted.internet.defer import Deferred

if TYPE_CHECKING:

    class Service(service.Service):
        def startService(self) -> None: ...
        def stopService(self) -> Deferred[Any] | None: ...
        def setServiceParent(self, parent: service.IServiceCollection) -> None: ...
        def disownServiceParent(self) -> Deferred[Any] | None: ...

    class MultiService(Service, service.MultiService):
        def __init__(self) -> None: ...
        def stopService(self) -> Deferred[Any]: ...

else:
    Service, MultiService = service.Service, service.MultiService

__all__ = ["MultiService", "Service"]
