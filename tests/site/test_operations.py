"""The gate through which every door calls an operation, and the words of its problems."""

import ast
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred
from twisted.internet.task import Clock

import frivolity
from frivolity.config.web import WebSettings
from frivolity.protocol.messages import Page, Request
from frivolity.protocol.problems import CATALOGUE
from frivolity.site.operations import Address, Caller, Limits, Operations, Rate, Who, operation


class Count(Request):
    most: int


class Feature:
    @operation(Who.ANYONE, Rate.NEW_TABLE)
    def count(self, caller: Caller, request: Count) -> Page[int]:
        return Page.cut(range(10 // request.most), 3, lambda last: last + 1)


@pytest.fixture
def call():
    limits = Limits(Clock(), WebSettings(tables_per_minute=2))
    operations = Operations(SimpleNamespace(), limits, Feature())

    def call(network="here", **fields):
        outcomes, caller = [], Caller(address=Address(network))
        Deferred.fromCoroutine(operations.call("count", caller, fields)).addBoth(outcomes.append)
        return getattr(outcomes[0], "value", outcomes[0])

    return call


def test_one_function_and_its_types_make_an_operation_with_its_limit(call):
    assert [call(most=2), call(most=5)] == [Page([0, 1, 2], 3), Page([0, 1])]
    refused = call(most=1)
    assert (refused.code, refused.retry_after) == ("rate_new_table", 30)
    assert call("elsewhere", most=10) == Page([0])


@pytest.mark.parametrize("fields", [{}, {"most": "2"}, {"most": 1, "mots": 2}])
def test_a_bad_request_names_its_field(call, fields):
    problem = call(**fields)
    assert problem.code == "invalid_request" and [*fields, "most"][len(fields) // 2] in str(problem)


def test_a_bug_tells_the_caller_nothing(call):
    assert str(call(most=0)) == "Something went wrong on the host."


def test_each_problem_that_is_raised_has_a_sentence_with_its_params():
    raised = set()
    for path in Path(frivolity.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(ast.Name("Problem"), [ast.Constant(code), *rest]):
                    given = {key.value for each in rest[:1] for key in getattr(each, "keys", ())}
                    wanted = {name for _, name, _, _ in Formatter().parse(CATALOGUE[code][1])}
                    assert wanted - {None} <= given, f"{path.name}: {code}"
                    raised.add(code)
    assert "name_taken" in raised
