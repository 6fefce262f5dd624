"""Three hosts behind nginx run Swiss tournaments while they are killed, frozen and drained, and
PostgreSQL is restarted. No answered move may be lost, no table have two owners, and no round be
paired twice. The seed decides the faults and the players' choices.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from twisted.internet import task

from tests.soak.club.run import soak


async def main(reactor):
    parser = argparse.ArgumentParser("python -m tests.soak.club", description=__doc__)
    for name, default in {"faults": 300, "players": 12, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default: {default}")
    options, home = vars(parser.parse_args()), Path(tempfile.mkdtemp(prefix="soak-club-"))
    print(f"The logs are in {home}", flush=True)
    figures, findings = await soak(home, **options)
    for name, figure in figures.items():
        print(f"{name}: {figure}")
    for finding in findings:
        print(f"FOUND {finding}")
    if not findings:
        print("Nothing was lost, owned twice or paired twice")
        shutil.rmtree(home)
    sys.exit(bool(findings))


task.react(main)
