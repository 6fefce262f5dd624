"""Play games while the host and Prosody are killed and frozen, and check that nothing is lost.

The seed decides the tables, the players' choices and the kills. The host's dice, and the order
in which processes run, differ from run to run. Each number is for one mode.
With `--store postgres`, a second host and PostgreSQL are killed and frozen too.
"""

import argparse
import shutil
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from twisted.internet import task
from twisted.internet.defer import Deferred

from tests.soak.run import Plan, soak

MODES = ["client", "component"]


async def soak_all(plan, modes, store):
    failed = False
    for mode in modes:
        home = Path(tempfile.mkdtemp(prefix=f"soak-{mode}-"))
        # A closing `World` prints the host's log, which is in the folder anyway.
        with redirect_stdout(None):
            figures, findings = await soak(plan, mode, home, store)
        for name, figure in figures.items():
            print(f"{mode}: {name}: {figure}")
        for finding in findings:
            print(f"{mode}: FOUND {finding}")
        if findings:
            print(f"{mode}: the logs and the store are in {home}", flush=True)
            failed = True
        else:
            print(f"{mode}: nothing lost, stuck or left behind", flush=True)
            shutil.rmtree(home)
    sys.exit(failed)


def main(reactor):
    parser = argparse.ArgumentParser("python -m tests.soak", description=__doc__)
    parser.add_argument("--mode", choices=MODES, help="default: one after the other")
    parser.add_argument("--store", choices=["sqlite", "postgres"], default="sqlite")
    for name, default in vars(Plan()).items():
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(
            flag, type=int, default=default, metavar="N", help=f"default: {default}"
        )
    options = vars(parser.parse_args())
    mode, store = options.pop("mode"), options.pop("store")
    running = Deferred.fromCoroutine(soak_all(Plan(**options), [mode] if mode else MODES, store))

    def interrupt():
        running.cancel()
        return running

    reactor.addSystemEventTrigger("before", "shutdown", interrupt)
    return running


task.react(main)
