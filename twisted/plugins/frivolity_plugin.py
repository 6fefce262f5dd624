"""Makes `volity-parlor` a twistd command."""

import gc
from pathlib import Path

from twisted.application.service import IService, IServiceMaker
from twisted.plugin import IPlugin
from twisted.python import usage
from zope.interface import implementer


class Options(usage.Options):
    optParameters = [
        ("config", "c", None, "The YAML file that lists the parlors.", Path),
        ("worker", None, None, "Given by a host to each of its own `workers`."),
    ]

    def postOptions(self) -> None:
        if not self["config"]:
            raise usage.UsageError("name the configuration file with -c")


@implementer(IServiceMaker, IPlugin)
class VolityParlor:
    tapname = "volity-parlor"
    description = "Host turn-based games on the Volity protocol."
    options = Options

    def makeService(self, options: Options) -> IService:
        # Loading makes no garbage worth looking for. `make_service` sets the collector going.
        gc.set_threshold(0)
        # Importing wokkel installs a reactor, which twistd must be left to choose first.
        from frivolity.plugin import make_service

        return make_service(options["config"], options["worker"])


volity_parlor = VolityParlor()
