"""A private ejabberd on loopback, which a `World` can use in place of Prosody."""

import os
import subprocess
from pathlib import Path

import yaml

from tests.wire.world import PASSWORD, Prosody

SETTINGS = Path(__file__).with_name("ejabberd.yml")
NO_SPINNING = ("+sbwt", "none", "+sbwtdcpu", "none", "+sbwtdio", "none")
"""Or idle schedulers take the CPU from everything else on a small machine."""

# Says that it is ready, registers each name and password that it reads, and ends with its input.
REGISTRAR = """
    Read = fun() -> case io:get_line("") of
        eof -> halt();
        Line -> list_to_binary(string:chomp(Line))
    end end,
    (fun Serve() ->
        io:format("ready~n"),
        Name = Read(),
        ejabberd_auth:try_register(Name, <<"localhost">>, Read()),
        Serve()
    end)()
"""


class Ejabberd(Prosody):
    """Keeps Prosody's ports, secret and certificate.

    Its Erlang node has no name, so there is neither a distribution port nor an epmd.
    """

    def __init__(self, home):
        super().__init__(home)
        self.home = home
        self.log = home / "ejabberd.log"
        self.arguments = []
        self.write_settings()

    def write_settings(self):
        macros = {
            "CLIENT_PORT": self.port,
            "COMPONENT_PORT": self.component_port,
            "SECRET": self.secret,
            "IDENTITY": str(self.certificate.with_name("identity.pem")),
        }
        settings = yaml.safe_dump({"define_macro": macros}) + SETTINGS.read_text()
        (self.home / SETTINGS.name).write_text(settings)

    def register(self, name, password=PASSWORD):
        print(name, password, sep="\n", file=self.process.stdin, flush=True)
        self._await_registrar()

    def start(self, first="ok"):
        """`first` is an Erlang expression that must give `ok` once ejabberd runs."""
        application = next(Path("/usr/lib").glob("*/ejabberd-*/ebin"))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": self.home,
            "ERL_LIBS": application.parents[1],
            "EJABBERD_CONFIG_PATH": self.home / SETTINGS.name,
            "EJABBERD_LOG_PATH": self.log,
        }
        command = ["erl", *NO_SPINNING, "-noshell", "-ejabberd", "quiet", "true", "-s", "ejabberd"]
        self.process = subprocess.Popen(
            [*command, *self.arguments, "-eval", f"ok = {first}, {REGISTRAR}"],
            cwd=self.home,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._await_registrar()

    def _await_registrar(self):
        assert "ready\n" in self.process.stdout, self.log.read_text()
