"""Rules of the source that no linter has."""

import ast
import re
from functools import cache
from pathlib import Path

import frivolity


@cache
def nodes():
    """Of the host. The benchmarks and the command report their own failures, and then exit."""
    root = Path(frivolity.__file__).parent
    return [
        (f"{path.relative_to(root)}:{getattr(node, 'lineno', 0)}", node)
        for path in root.rglob("*.py")
        if path.relative_to(root).parts[0] not in ("bench", "cli")
        and any(word in path.read_text() for word in ("Fault(", "fromCoroutine", "ensureDeferred"))
        for node in ast.walk(ast.parse(path.read_text()))
    ]


def test_work_that_nobody_awaits_is_started_by_runtime_background():
    bare = [
        place
        for place, node in nodes()
        if isinstance(node, ast.Expr | ast.Lambda)
        and ast.unparse(node.value if isinstance(node, ast.Expr) else node.body).startswith(
            ("Deferred.fromCoroutine(", "ensureDeferred(")
        )
    ]
    assert not bare


def test_no_fault_is_raised_with_words():
    worded = [
        place
        for place, node in nodes()
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) == "Fault"
        and ast.unparse(node.args[0]).startswith("Code.")
    ]
    assert not worded, "use Fault.of, with a code of protocol/problems/faults.py"


def test_the_site_imports_nothing_of_twisted_web():
    imports = [
        f"{path.name}: {ast.unparse(node)}"
        for path in (Path(frivolity.__file__).parent / "site").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert imports
    assert not [each for each in imports if re.search(r"twisted(\.| import .*\b)web\b", each)]
