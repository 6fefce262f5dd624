"""Writing CSV that a spreadsheet shows as it was written."""

import csv
import io
from collections.abc import Iterable


def as_text(words: str) -> str:
    """A spreadsheet would take much that begins with no letter for a formula, number or date."""
    return words if not words or words[0].isalpha() else f"'{words}"


def from_text(cell: str) -> str:
    """Undoes `as_text`, and leaves a name such as 't Hooft alone."""
    return cell[1:] if cell == as_text(cell[1:]) else cell


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()
