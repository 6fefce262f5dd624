"""Writing files that are private, and that outlive a power cut."""

import io
import os
import shutil
from pathlib import Path
from typing import BinaryIO


def write_private(path: Path, content: bytes | BinaryIO) -> None:
    """All or nothing, and for the owner's eyes only, as is any folder that it needs."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            shutil.copyfileobj(io.BytesIO(content) if isinstance(content, bytes) else content, file)
            file.flush()
            os.fsync(file)
        replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    """With any folders above it that are missing, for the owner's eyes only."""
    for each in reversed([folder, *folder.parents]):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)
            sync_folder(each.parent)


def replace(source: Path, target: Path) -> None:
    source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Syncing a file keeps its content, but not its name."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
