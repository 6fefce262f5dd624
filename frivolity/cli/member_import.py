"""`frivolity member import`, `sheet` and `export`: the commands that take or make a file."""

import argparse
import json
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

from frivolity.cli.common import CommandError, printable
from frivolity.cli.operations import Operator
from frivolity.site import member_lists
from frivolity.site.link_sheet import LinkSheet
from frivolity.site.member_imports import Preview

PART_BYTES = 30_000


def import_members(site: Operator, arguments: argparse.Namespace) -> None:
    content, import_id = content_of(arguments.file), ""
    for start in range(0, len(content) or 1, PART_BYTES):
        part = b64encode(content[start : start + PART_BYTES]).decode()
        import_id = site.call("upload_members", id=import_id, content=part)
    found: Preview = site.call("check_import", id=import_id)
    if found.bad:
        lines = (f"line {it.line}, {it.name!r}: {it.why}" for it in found.bad)
        heading = f"{arguments.file}: nobody was added. Correct these rows:"
        raise CommandError(printable("\n".join([heading, *lines])))
    links: dict[str, str] = {}
    if arguments.dry_run:
        site.call("cancel_import", id=import_id)
    else:
        links = _finish(site, import_id, arguments.sheet if found.new else None)
    _report(found, links, arguments)


def write_sheet(site: Operator, arguments: argparse.Namespace) -> None:
    slips = 0
    with _private_file(arguments.file) as file:
        for part in _parts(site, "link_sheet"):
            file.write(part.text)
            slips += part.slips
    words = f"{arguments.file} has a link for each member without a password: {slips}."
    print(json.dumps({"links": slips}) if arguments.json else words)


def export_members(site: Operator, arguments: argparse.Namespace) -> None:
    for part in _parts(site, "export_members"):
        sys.stdout.buffer.write(part.text.encode())


def content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(member_lists.MOST_BYTES + 1)
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}") from None
    member_lists.check_size(len(content))
    return content


def _finish(site: Operator, import_id: str, path: Path | None) -> dict[str, str]:
    """Returns each new member's link. A sheet that cannot be made stops it before it adds any."""
    with _private_file(path) if path else nullcontext() as file:
        site.call("finish_import", id=import_id)
        parts = _parts(site, "first_links", import_id=import_id)
        links = {each.name: each.link for part in parts for each in part.items}
        if file:
            sheet = LinkSheet(site.settings)
            file.write(sheet.opening())
            file.writelines(sheet.slip(name, link) for name, link in links.items())
    return links


def _parts(site: Operator, operation: str, **request: str) -> Iterator[Any]:
    yield (part := site.call(operation, **request))
    while part.next:
        yield (part := site.call(operation, **request, after=part.next))


@contextmanager
def _private_file(path: Path) -> Iterator[TextIO]:
    """Whoever reads a sheet can take over its memberships."""
    try:
        path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise CommandError(f"cannot create {path}: {error.strerror}") from None
    try:
        with path.open("w", encoding="utf-8") as file:
            yield file
    except BaseException:
        path.unlink()
        raise


def _report(found: Preview, links: dict[str, str], arguments: argparse.Namespace) -> None:
    if arguments.json:
        added = [
            {"name": it.name, "link": links.get(it.name), "is_mailed": bool(it.email)}
            for it in found.new
        ]
        print(json.dumps({"added": added, "existing": found.existing}, indent=2))
        return
    for each in () if arguments.sheet else found.new:
        print(f"{printable(each.name)}\t{links.get(each.name, '')}".rstrip())
    print(
        f"{'Would add' if arguments.dry_run else 'Added'}: {found.new_count}."
        f" To be mailed: {found.mailed_count}. Members already: {found.existing_count}.",
        file=sys.stderr,
    )
