"""Copying a whole `state_dir`, while a host may be using it, and putting such a copy back."""

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from frivolity.runtime.files import make_folder, write_private
from frivolity.store import tables
from frivolity.store.database import (
    LOCK,
    MANIFEST,
    StoreError,
    copy_database,
    databases_in,
    explained,
    lock_folder,
    open_read_only,
)

CHECKSUMS = "backup.json"
"""Written last, so a folder that has it is complete."""


def back_up(state_dir: Path, target: Path) -> list[str]:
    """Returns the files' names. After any failure, `target` is left empty."""
    if target.resolve().is_relative_to(state_dir):
        raise StoreError(f"{target} is inside state_dir: keep the backup somewhere else")
    # An earlier release has several. In this order, no record is missed between two of them.
    databases = sorted(databases_in(state_dir), key=lambda name: (name != tables.FILE, name))
    if not databases:
        raise StoreError(f"no host has stored anything in {state_dir} yet")
    with _filling(target):
        with _snapshots([state_dir / name for name in databases]) as snapshots:
            for path, snapshot in snapshots.items():
                with explained(path):
                    copy_database(snapshot, target / path.name)
        for path in _other_files(state_dir):
            with suppress(FileNotFoundError):
                write_private(target / path.relative_to(state_dir), path.read_bytes())
        checksums = {str(path.relative_to(target)): _checksum(path) for path in _files(target)}
        write_private(target / CHECKSUMS, json.dumps({"sha256": checksums}, indent=2).encode())
    return list(checksums)


def restore(source: Path, state_dir: Path) -> list[str]:
    """Returns the files' names. It takes only a sound backup, and only into an empty folder."""
    names = _verified(source)
    with lock_folder(state_dir), _filling(state_dir):
        # Databases come last: a host refuses a folder that lacks one that its manifest lists.
        for name in sorted(names, key=lambda name: (name.endswith(".sqlite"), name != MANIFEST)):
            with (source / name).open("rb") as file:
                write_private(state_dir / name, file)
    return names


@contextmanager
def _snapshots(paths: list[Path]) -> Iterator[dict[Path, sqlite3.Connection]]:
    """A reader of each database, as it was when its turn came in this order."""
    with ExitStack() as stack:
        readers = {}
        for path in paths:
            with explained(path):
                readers[path] = stack.enter_context(closing(open_read_only(path)))
                readers[path].execute("BEGIN")
                readers[path].execute("PRAGMA schema_version").fetchone()
        yield readers


@contextmanager
def _filling(folder: Path) -> Iterator[None]:
    """Insists on a new or empty folder, and empties it again if filling it fails."""

    def contents() -> list[Path]:
        return [each for each in folder.iterdir() if each.name not in (LOCK, "lost+found")]

    try:
        make_folder(folder)
        if contents():
            raise StoreError(f"{folder} is not empty, and nothing is overwritten: move it away")
        folder.chmod(0o700)
        try:
            yield
        except BaseException:
            for each in contents():
                shutil.rmtree(each) if each.is_dir() else each.unlink()
            raise
    except OSError as error:
        raise StoreError(f"cannot copy to {folder}: {error}") from error


def _files(folder: Path) -> list[Path]:
    def fail(error: OSError) -> None:
        raise error

    walk = os.walk(folder, onerror=fail, followlinks=True)
    paths = (Path(parent, name) for parent, _, names in walk for name in names)
    return sorted(path for path in paths if path.is_file())


def _other_files(state_dir: Path) -> list[Path]:
    """Not the databases, their logs and their copies from before an upgrade, nor drafts."""
    return [
        path
        for path in _files(state_dir)
        if not (path.parent == state_dir and (".sqlite" in path.name or path.name == LOCK))
        and not path.name.startswith(".")
    ]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _verified(source: Path) -> list[str]:
    try:
        checksums = dict(json.loads((source / CHECKSUMS).read_bytes())["sha256"])
        present = {str(path.relative_to(source)) for path in _files(source)}
        for name, checksum in checksums.items():
            if name not in present or _checksum(source / name) != checksum:
                raise StoreError(f"{source / name} is missing, or has changed since the backup")
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise StoreError(f"{source} is not a complete backup: {error}") from error
    return list(checksums)
