"""What went wrong in an author's code, and where, for the page to show."""

import linecache
import traceback
from collections.abc import Mapping

from frivolity.kit.check.findings import own_frames, trace
from frivolity.kit.check.unencodable import explain, hook_behind
from frivolity.protocol.errors import Fault, Refusal
from frivolity.protocol.values import Unencodable, Value

_CONTEXT = 2


def problem(error: BaseException, sentences: Mapping[str, str] | None = None) -> dict[str, Value]:
    if isinstance(error, Refusal):
        return {"text": str(error), "refusal": str(error.problem(sentences))}
    if isinstance(error, Fault):
        return {"text": str(error), "refusal": str(error.problem)}
    described = {"text": traceback.format_exception_only(error)[-1].strip(), "trace": trace(error)}
    places = [(frame.filename, frame.lineno) for frame in own_frames(error)]
    if isinstance(error, Unencodable):
        described["text"] = explain(error)
        if hook := hook_behind(error):
            places.append((hook.co_filename, hook.co_firstlineno))
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    for file, number in reversed(places):
        if number and linecache.getline(file, number):
            return described | {"file": file, "line": number, "source": _source(file, number)}
    return described


def _source(file: str, number: int) -> list[tuple[int, str]]:
    linecache.checkcache(file)
    nearby = range(number - _CONTEXT, number + _CONTEXT + 1)
    return [(each, text.rstrip()) for each in nearby if (text := linecache.getline(file, each))]
