"""Writing a file that holds a secret."""

import io
import os
import shutil
from pathlib import Path
from typing import BinaryIO


def write_private(path: Path, content: bytes | BinaryIO) -> None:
    """All or nothing, and for the owner's eyes only, as is any folder that it needs."""
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            shutil.copyfileobj(io.BytesIO(content) if isinstance(content, bytes) else content, file)
            file.flush()
            os.fsync(file)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
