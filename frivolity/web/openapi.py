"""The API's description in OpenAPI 3.1, made from the operations' types and docstrings."""

import inspect
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from frivolity.protocol.messages import Message
from frivolity.protocol.problems import Param
from frivolity.site.operations import Operation
from frivolity.web.responses import STATUS
from frivolity.web.routes import ROOT, Route
from frivolity.web.streams import NDJSON

Schema = dict[str, Any]


class ProblemDetails(Message):
    """RFC 9457's. Branch on `code`, and show `detail` to people."""

    status: int
    code: str
    detail: str
    params: dict[str, Param]
    retry_after: int | None
    is_temporary: bool


def describe(routes: Sequence[Route], operations: Mapping[str, Operation], title: str) -> Schema:
    declared = [operations[each.operation] for each in routes]
    results = (each.streams or each.result for each in declared)
    (problem, *schemas), components = msgspec.json.schema_components(
        [ProblemDetails, *(each.request for each in declared), *results],
        ref_template="#/components/schemas/{name}",
    )
    _spell_tuples_as_lists([schemas, components])
    paths: dict[str, Schema] = {}
    for index, (route, operation) in enumerate(zip(routes, declared, strict=True)):
        request = components[schemas[index]["$ref"].rpartition("/")[2]]
        media = NDJSON if route.is_stream else "application/json"
        answer = {
            "description": "Done.",
            "content": {media: {"schema": schemas[len(routes) + index]}},
        }
        refusals = {
            str(it.value): {"$ref": "#/components/responses/Problem"} for it in STATUS.values()
        }
        paths.setdefault(route.path, {})[route.method.lower()] = {
            "operationId": route.operation,
            "description": inspect.getdoc(operation.run) or "",
            "security": [{"token": [operation.scope]}],
            **_inputs(route, request),
            "responses": {"200": answer, **refusals},
        }
    refusal = {
        "description": "Refused.",
        "content": {"application/problem+json": {"schema": problem}},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": title, "version": version("frivolity")},
        "servers": [{"url": ROOT}],
        "paths": paths,
        "components": {
            "schemas": components,
            "responses": {"Problem": refusal},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _spell_tuples_as_lists(schema: object) -> None:
    """They keep their lengths. Schemathesis cannot check an answer against `prefixItems`."""
    if isinstance(schema, dict):
        if "prefixItems" in schema:
            schema["items"] = {"anyOf": schema.pop("prefixItems")}
        schema = list(schema.values())
    for each in schema if isinstance(schema, list) else ():
        _spell_tuples_as_lists(each)


def _inputs(route: Route, request: Schema) -> Schema:
    """A request's fields are in the path, and the rest in the query or the body."""
    in_path = re.findall(r"{(\w+)}", route.path)
    rest = {name: it for name, it in request["properties"].items() if name not in in_path}
    required = [name for name in request.get("required", []) if name in rest]
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
        for name in in_path
    ]
    if route.method == "GET":
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in rest.items()
        ]
    if route.method == "GET" or not rest:
        return {"parameters": parameters}
    content = {"application/json": {"schema": request | {"properties": rest, "required": required}}}
    return {
        "parameters": parameters,
        "requestBody": {"required": bool(required), "content": content},
    }
