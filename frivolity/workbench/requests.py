"""What the workbench's page can ask for. Each request is a JSON object, and so is its answer."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from frivolity.game.ruleset import Ruleset
from frivolity.protocol.values import Value
from frivolity.runtime.limits import OutOfTime
from frivolity.site import game_files
from frivolity.table.match import RulesetError
from frivolity.workbench import checking
from frivolity.workbench.line import Line
from frivolity.workbench.problems import problem
from frivolity.workbench.saved_tests import save_test
from frivolity.workbench.source import Source
from frivolity.workbench.table import WorkbenchTable

Request = dict[str, Value]


class Requests:
    """A request that makes no sense raises `ValueError`. A bug in the game is a `problem`."""

    def __init__(self, source: Source, reactor: Any) -> None:
        self._source = source
        self._reactor = reactor
        self._latest: WorkbenchTable | None = None
        self.handlers: dict[str, Callable[[Request], Value | Awaitable[Value]]] = {
            "changes": self._changes,
            "position": self._position,
            "bot": self._bot,
            "save": self._save,
            "check": self._check,
        }

    def _changes(self, request: Request) -> Value:
        self._source.refresh()
        return self._source.stamps

    def _position(self, request: Request) -> Value:
        """As far along the line as the rules allow."""
        source, line = self._source, Line.load(request)
        source.refresh()
        answer = {"stamps": source.stamps, "game": self._describe(source.ruleset)}
        if source.error:
            return answer | {"problem": problem(source.error)}
        table, error = self._play(line)
        if table:
            answer |= {"reached": len(table.steps), "setup": table.setup.dump()}
            try:
                answer["position"] = table.position()
            except (Exception, OutOfTime) as failure:
                error = error or failure
        return answer | ({"problem": problem(_cause(error), self._sentences())} if error else {})

    def _sentences(self) -> Mapping[str, str]:
        return self._source.ruleset.game.sentences

    def _bot(self, request: Request) -> Value:
        table = self._whole(request)
        try:
            move = table.consult(request["seat"], request["bot"])
            return {"move": [move.name, *move.args] if move else None}
        except (Exception, OutOfTime) as error:
            return {"problem": problem(error, self._sentences())}

    def _save(self, request: Request) -> Value:
        table, self._latest = self._whole(request), None
        try:
            return {
                "path": str(save_test(table, str(request.get("name", "")), self._source.folder))
            }
        except FileExistsError as error:
            raise ValueError(f"{error.filename} already exists") from error
        except OSError as error:
            raise ValueError(str(error)) from error

    def _check(self, request: Request) -> Awaitable[Value]:
        return checking.check(self._reactor, self._source.name, request.get("seed"))

    def _describe(self, ruleset: Ruleset) -> Value:
        return {
            **ruleset.declaration(),
            **game_files.urls(self._source.name, self._source.served_folder),
            "bots": {uri: bot.name for uri, bot in ruleset.bots.items()},
        }

    def _whole(self, request: Request) -> WorkbenchTable:
        table, error = self._play(Line.load(request))
        if error or not table:
            raise ValueError("the rules no longer lead to this position")
        return table

    def _play(self, line: Line) -> tuple[WorkbenchTable | None, BaseException | None]:
        """The last table is used again if it is on the way, so a long game does not slow down."""
        game, table, self._latest = self._source.ruleset.game, self._latest, None
        if not (table and table.ruleset.game is game and _is_on_the_way(table, line)):
            try:
                table = WorkbenchTable.begin(game, line.setup)
            except (Exception, OutOfTime) as error:
                return None, error
        try:
            for step in line.steps[len(table.steps) :]:
                table.take(step)
        except (Exception, OutOfTime) as error:
            # A timer that fails leaves its table suspended.
            return (table if table.in_play else self._play(Line(line.setup, table.steps))[0]), error
        self._latest = table
        return table, None


def _is_on_the_way(table: WorkbenchTable, line: Line) -> bool:
    return table.setup == line.setup and table.steps == line.steps[: len(table.steps)]


def _cause(error: BaseException) -> BaseException:
    return error.__cause__ or error if isinstance(error, RulesetError) else error
