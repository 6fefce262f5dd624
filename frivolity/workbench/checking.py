"""The checker, in a process of its own so that the page stays alive while it runs."""

import json
import os
import sys
from contextlib import redirect_stdout
from typing import Any

from twisted.internet.utils import getProcessOutputAndValue

from frivolity.game.ruleset import UnusableGame, load_ruleset
from frivolity.kit import check_game
from frivolity.protocol.values import Value
from frivolity.workbench.line import Line


async def check(reactor: Any, name: str, seed: int | None) -> Value:
    """With a seed, only that game is played. Raises `ValueError`."""
    program = f"from {__name__} import main; main()"
    arguments = ["-P", "-B", "-c", program, name, json.dumps(seed)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    report, complaint, status = await getProcessOutputAndValue(
        sys.executable, arguments, environment, reactor=reactor
    )
    if status:
        raise ValueError(complaint.decode(errors="replace").strip().rpartition("\n")[2])
    return json.loads(report)


def main() -> None:
    name, seed = sys.argv[1], json.loads(sys.argv[2])
    try:
        with redirect_stdout(sys.stderr):
            game = load_ruleset(name).game
            report = check_game(game) if seed is None else check_game(game, games=1, seed=seed)
    except UnusableGame as error:
        sys.exit(str(error))
    findings = [
        {
            "kind": each.kind,
            "text": each.text,
            "advice": each.advice,
            "line": Line.of(script).dump(),
        }
        for each in report.findings
        if (script := each._script)
    ]
    print(json.dumps({"summary": report.summary, "notes": report.notes, "findings": findings}))
