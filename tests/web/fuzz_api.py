"""Schemathesis finds no server error, and no answer outside the description: `make test-api`."""

import subprocess
import sys

from pytest_twisted import ensureDeferred
from twisted.internet.threads import deferToThread

from frivolity.site.operations import Scope
from tests.web.program import Program, pair, play_out

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance,negative_data_rejection,unsupported_method,ignored_auth"
)
SETTINGS = """
[checks.negative_data_rejection]
expected-statuses = [400, 401, 403, 404, 405, 409, 413, 429]

[dictionaries]
tables = {{ values = ["{running}", "{finished}"] }}
people = {{ values = ["Ada", "Babbage"] }}
games = {{ values = ["tictactoe"] }}

[parameters]
"path.table" = {{ dictionary = "tables", probability = 0.7 }}
"path.name" = {{ dictionary = "people", probability = 0.5 }}
"body.table" = {{ dictionary = "tables", probability = 0.7 }}
"body.parlor" = {{ dictionary = "games", probability = 0.7 }}
"body.game" = {{ dictionary = "games", probability = 0.7 }}
"body.account" = {{ dictionary = "people", probability = 0.7 }}
"body.who" = {{ dictionary = "people", probability = 0.5 }}
"""


@ensureDeferred
async def test_schemathesis(website, tmp_path):
    """A stream never ends, so those two routes are left to test_api.py."""
    site = await website(has_books=True)
    site.app.limits.spend = site.app.limits.spend_on_line = lambda *arguments: None
    ada, babbage = await pair(site)
    await play_out(ada, babbage, finished := await ada.start(babbage))
    fuzzer = await Program.add(site, "Fuzzer", False, [each.value for each in Scope])
    assert await site.command("promote", "Fuzzer") == 0
    running = await fuzzer.start(babbage)
    (tmp_path / "schemathesis.toml").write_text(
        SETTINGS.format(running=running[8:], finished=finished[8:])
    )
    command = [
        *(sys.executable, "-m", "schemathesis.cli", "run", f"{site.url}/api/v1/openapi.json"),
        *("--url", f"{site.url}/api/v1", "--header", f"Authorization: Bearer {fuzzer.token}"),
        *("--seed", "1", "--max-examples", "20", "--checks", CHECKS, "--no-color"),
        *("--phases", "coverage,fuzzing", "--exclude-path-regex", "/stream$"),
    ]
    run = await deferToThread(subprocess.run, command, cwd=tmp_path, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
