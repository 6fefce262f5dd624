"""`make test-lichess`: a host for `with_berserk.py`, which runs in the Python that is named."""

import os
import subprocess
import sys
from pathlib import Path

from tests.programs.site import site_of

with site_of("chess") as site:
    tokens = site.add_bots(["Fish", "Fool"])
    site.start()
    script = Path(__file__).with_name("with_berserk.py")
    environment = os.environ | {f"TOKEN_{name}": token for name, token in tokens.items()}
    subprocess.run([sys.argv[1], "-I", script, site.url], env=environment, check=True, timeout=300)
    assert [game["notes"] for game in site.export()] == ["Checkmate."] * 2
    assert "Traceback" not in site.bed.log(), site.bed.log()
