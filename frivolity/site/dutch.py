"""FIDE's Dutch pairings, from gacrux in a process of its own."""

import subprocess
import sys

from twisted.logger import Logger

SECONDS = 60
_COMMAND = ("-P", "-m", "gacrux.pairingchecker", "-p", "-m", "dutch", "-t", "w", "-f", "TRF", "-dT")

log = Logger()


def pair_dutch(trf: str) -> list[tuple[int, int]] | None:
    """It blocks, so call it in a thread. After None, the round is paired by the quick method."""
    try:
        done = subprocess.run(
            [sys.executable, *_COMMAND], input=trf, capture_output=True, text=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        log.warn("gacrux found no pairing in {seconds} s", seconds=SECONDS)
        return None
    words = done.stdout.split()
    if not words or not all(word.isdigit() for word in words):
        log.warn("gacrux found no pairing: {said}", said=(done.stdout + done.stderr)[-500:])
        return None
    numbers = [int(word) for word in words[1:]]
    return list(zip(numbers[::2], numbers[1::2], strict=True))
