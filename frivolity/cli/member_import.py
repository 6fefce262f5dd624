"""`frivolity member import`, which checks a whole list and then adds it in parts."""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from frivolity.cli.common import CommandError, printable
from frivolity.cli.operations import Operator
from frivolity.site import member_lists
from frivolity.site.member_imports import ROWS_AT_ONCE, Imported, Newcomer
from frivolity.site.member_lists import BadRow, Row
from frivolity.store.writer import LOCK_RETRY_SECONDS


def import_members(site: Operator, arguments: argparse.Namespace) -> None:
    rows, bad = member_lists.read(_content(arguments.file))
    for part in _in_parts(site, [Row(row.line, row.name) for row in rows], only_check=True):
        bad += part.bad
    if bad:
        raise _refusal(arguments.file, "nobody was added. Correct these rows:", bad)
    added: list[Newcomer] = []
    existing: list[str] = []
    try:
        for part in _in_parts(site, rows, only_check=False):
            if part.bad:
                words = "a name was taken during the import. Correct it, and run this again:"
                raise _refusal(arguments.file, words, part.bad)
            added += part.added
            existing += part.existing
            # A host that is waiting to write tries again within this time.
            time.sleep(2 * LOCK_RETRY_SECONDS)
    finally:
        _report(added, existing, arguments.json)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(member_lists.MOST_BYTES + 1)
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None


def _in_parts(site: Operator, rows: list[Row], only_check: bool) -> Iterator[Imported]:
    for start in range(0, len(rows), ROWS_AT_ONCE):
        part = msgspec.to_builtins(rows[start : start + ROWS_AT_ONCE])
        yield site.call("import_members", rows=part, only_check=only_check)


def _refusal(path: Path, words: str, bad: list[BadRow]) -> CommandError:
    lines = (f"line {it.line}, {it.name!r}: {it.why}" for it in sorted(bad, key=lambda x: x.line))
    return CommandError(printable("\n".join([f"{path}: {words}", *lines])))


def _report(added: list[Newcomer], existing: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"added": msgspec.to_builtins(added), "existing": existing}, indent=2))
        return
    for each in added:
        print(f"{printable(each.name)}\t{each.link}")
    mailed = sum(each.is_mailed for each in added)
    counts = f"Added: {len(added)}. To be mailed: {mailed}. Members already: {len(existing)}."
    print(counts, file=sys.stderr)
