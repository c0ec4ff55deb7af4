"""A program written against a release keeps working."""

import pytest

from tests.promises import names, record
from tests.promises.openapi import breaks

TEXT, NUMBER, NULL = {"type": "string"}, {"type": "number"}, {"type": "null"}


def test_nothing_that_was_released_is_broken():
    assert record.broken(record.recorded(), record.present()) == []


def test_what_is_new_is_on_record():
    assert record.recorded() == record.present(), "Run: python -m tests.promises.record"


def test_a_missing_name_or_a_new_demand_is_a_break():
    assert names.breaks(["ask", "ask --json"], ["ask"]) == ["ask --json is gone"]
    assert names.breaks(["ask"], ["ask", "ask requires user"]) == ["ask requires user"]
    assert names.breaks(["ask", "ask requires user"], ["ask", "new", "new requires user"]) == []


def thing(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def api(sent=TEXT, received=TEXT, path="/a", status="200", parameters=()):
    def body(name):
        return {"content": {"application/json": {"schema": {"$ref": f"#/schemas/{name}"}}}}

    operation = {
        "operationId": "a",
        "parameters": parameters,
        "requestBody": body("In"),
        "responses": {status: body("Out")},
    }
    schemas = {"In": sent, "Out": received}
    return {"paths": {path: {"post": operation}}, "components": {"schemas": schemas}}


QUERY = {"in": "query", "name": "q", "schema": TEXT}
# Each is harmless from left to right, and a break from right to left.
WIDENINGS = [
    (api(thing()), api(thing(a=TEXT)), "a is gone"),
    (api(thing("a", a=TEXT)), api(thing(a=TEXT)), "a is now required"),
    (api(TEXT), api({"anyOf": [TEXT, NULL]}), "new type"),
    (api({"type": "integer"}), api(NUMBER), "new type"),
    (api(TEXT | {"enum": ["a"]}), api(TEXT | {"enum": ["a", "b"]}), "fewer values"),
    (api(TEXT | {"maxLength": 5}), api(TEXT | {"maxLength": 9}), "tighter maxLength"),
    (api(NUMBER | {"minimum": 0}), api(NUMBER), "tighter minimum"),
    (api(thing(a=TEXT)), api(thing(a=TEXT | {"default": "x"})), "new default"),
    (api(), api(parameters=[QUERY]), "query:q is gone"),
    (api(parameters=[QUERY | {"required": True}]), api(parameters=[QUERY]), "q is now required"),
    (api(received={"enum": ["a"]}), api(received={"enum": ["a", "b"]}), "fewer values"),
    (api(received=thing()), api(received=thing(a=TEXT)), "a is gone"),
    (api(received=thing(a=TEXT)), api(received=thing("a", a=TEXT)), "no longer required"),
    (api(received={"anyOf": [TEXT, NULL]}), api(received=TEXT), "new type"),
    (api(received={"items": thing()}), api(received={"items": thing(a=TEXT)}), "[] a is gone"),
]


@pytest.mark.parametrize(("before", "after", "fault"), WIDENINGS)
def test_a_change_is_a_break_in_one_direction_only(before, after, fault):
    assert breaks(before, after) == []
    assert fault in breaks(after, before)[0]


def test_a_moved_route_or_status_is_a_break():
    assert breaks(api(), api(path="/b")) == ["POST /a is gone"]
    assert breaks(api(), api(status="201")) == ["POST /a reply 200 is gone"]
