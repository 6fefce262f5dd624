"""A position, written out as a test that pytest can run."""

import keyword
import pprint
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from frivolity.workbench.line import Resign, Resume, SeatMove, Wait
from frivolity.workbench.table import WorkbenchTable

_MOST_MOVES = 30
"""Of more legal moves than this, a test has only the count."""


def save_test(table: WorkbenchTable, title: str, game_folder: Path) -> Path:
    """Always a new file. Raises `ValueError` or `OSError`."""
    name = "_".join(re.findall(r"[a-z0-9]+", title.lower())).removeprefix("test_")[:80]
    if not name:
        raise ValueError("a test's name needs a letter from a to z, or a digit")
    game = table.ruleset.game
    body = "\n".join([*_steps(table), "", *_assertions(table)])
    names = ", ".join(each for each in ("Call", "Move") if f"{each}(" in body)
    imports = [f"from frivolity.game import {names}"] if names else []
    imports += ["from frivolity.kit import PracticeTable", ""]
    imports += [f"from {game.__module__} import {game.__name__}"]
    path = _tests_folder(game.__module__, game_folder) / f"test_{name}.py"
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write("\n".join(imports) + f"\n\n\ndef test_{name}():\n")
        file.write(textwrap.indent(body, "    ") + "\n")
    return path


def _tests_folder(module: str, game_folder: Path) -> Path:
    """A lone module can be imported only by the tests beside it."""
    if "." not in module and not (game_folder / "__init__.py").exists():
        return game_folder
    projects = (each for each in game_folder.parents if (each / "pyproject.toml").is_file())
    return next(projects, Path.cwd()) / "tests"


def _steps(table: WorkbenchTable) -> Iterator[str]:
    seed, seats, options, terms = table.setup
    arguments = [*map(repr, seats), *(_keyword(key, value) for key, value in options.items())]
    under_terms = f", terms={terms!r}" if terms else ""
    yield f"table = PracticeTable({table.ruleset.game.__name__}, seed={seed}{under_terms})"
    yield f"players = {{each.seat: each for each in table.start({', '.join(arguments)})}}"
    for step in table.steps:
        match step:
            case SeatMove(seat, move):
                yield f"players[{seat!r}].play({', '.join(map(repr, [move.name, *move.args]))})"
            case Wait(seconds):
                yield f"table.advance({seconds!r})"
            case Resume():
                yield f"players[{table.first_in_game!r}].call('volity.suspend_game')"
                yield "table.ready()"
            case Resign(seat):
                yield f"players[{seat!r}].resign()"
        if isinstance(step, Resign) or (terms and isinstance(step, Wait)):
            yield "players |= {each.seat: each for each in table.players.values() if each.seat}"


def _keyword(key: str, value: object) -> str:
    is_plain = key.isidentifier() and not keyword.iskeyword(key)
    return f"{key}={value!r}" if is_plain else f"**{ {key: value}!r}"


def _assertions(table: WorkbenchTable) -> Iterator[str]:
    if table.records:
        yield _equal("table.winners", table.winners)
    for seat in table.setup.seats:
        player, it = table.viewers[seat], f"players[{seat!r}]"
        if table.ruleset.has_view:
            yield _equal(f"{it}.view", player.view)
        elif table.in_play:
            yield _listed(f"{it}.recover()", "Call", [(c.name, *c.args) for c in player.recover()])
        if table.in_play and table.ruleset.lists_moves:
            moves = sorted(player.legal_moves(), key=repr)
            if len(moves) > _MOST_MOVES:
                yield _equal(f"len({it}.legal_moves())", len(moves))
            else:
                subject = f"sorted({it}.legal_moves(), key=repr)"
                yield _listed(subject, "Move", [(move.name, *move.args) for move in moves])


def _equal(subject: str, value: object) -> str:
    text = pprint.pformat(value, width=88, compact=True, sort_dicts=False)
    if "\n" in text or len(subject + text) > 84:
        text = f"(\n{textwrap.indent(text, '    ')}\n)"
    return f"assert {subject} == {text}"


def _listed(subject: str, kind: str, calls: list[tuple[object, ...]]) -> str:
    lines = "".join(f"\n    {kind}({', '.join(map(repr, call))})," for call in calls)
    return f"assert {subject} == [{lines}" + ("\n]" if calls else "]")
