"""Every route of the URL table, and the least that fills in a request to it."""

import re

from asgiref.sync import iscoroutinefunction
from django.urls import URLResolver, get_resolver, resolve

from config.api import api
from preferences.models import Preference

SCHEMA = api.get_openapi_schema()
PATTERNS_FILLED = {
    r"(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)": "a-b",
    r"(?P<app_label>preferences|board)": "board",
    r"(?P<url>.*)": "nowhere",
}
#: What a body needs in order to pass checks that its JSON schema cannot state.
BEYOND_THE_SCHEMA = {
    "POST /coordinator/predict": {"options": [{"speed": 1}, {"speed": 0}]},
    "POST /coordinator/evidence": {"user_action": "rejected", "pattern": "x", "reason": "x"},
    "POST /coordinator/review": {"plan": {"no_money": True}},
    "POST /gate/evaluate": {"figures": {}},
    "POST /decisions": {"figures": {}},
}


def works_in_other_threads(path):
    found = resolve(path)
    waits_for_the_board = found.url_name in ("session-send", "session-retry", "session-stop")
    return waits_for_the_board or iscoroutinefunction(found.func)


def page_routes(patterns=None, prefix="", namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            inner = f"{each.namespace}:" if each.namespace else namespace
            yield from page_routes(each.url_patterns, pattern, inner)
        elif namespace == "api:" and each.callback.__module__ == "ninja.operation":
            continue
        elif pattern.endswith("<path:object_id>/") and not each.name:
            continue  # The admin's redirect to a row's change page.
        else:
            yield namespace + each.name if each.name else pattern, pattern


def api_routes():
    for path, operations in SCHEMA["paths"].items():
        for method, operation in operations.items():
            name = re.sub(r"\{\w+\}", "{}", path.removeprefix("/api/v1"))
            yield f"{method.upper()} {name}", path, operation


def page_path(name, pattern, world):
    ids = dict(world.ids)
    if model := re.match(r"admin:preferences_([a-z]+)_", name):
        ids["object_id"] = {
            "preference": Preference.objects.filter(chairman=world.owner.chairman).first().pk,
            "preferencechange": ids["change_id"],
            "chairman": world.owner.chairman.pk,
            "user": ids["account_id"],
        }.get(model[1]) or ids[f"{model[1]}_id"]
    for group, value in PATTERNS_FILLED.items():
        pattern = pattern.replace(group, value)
    filled = re.sub(r"<\w+:(\w+)>", lambda found: str(ids.get(found[1], "x")), pattern)
    return "/" + filled.replace("^", "").replace("$", "")


def example(schema, name, ids):
    """The least that passes for this shape, so that a refusal is for who asks and not for how."""
    if "$ref" in schema:
        return example(SCHEMA["components"]["schemas"][schema["$ref"].split("/")[-1]], name, ids)
    if options := schema.get("anyOf") or schema.get("allOf"):
        return example(options[0], name, ids)
    if name in ids:
        return ids[name]
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        wanted = {*schema.get("required", []), "venture_id"}
        fields = schema.get("properties", {}).items()
        return {key: example(field, key, ids) for key, field in fields if key in wanted}
    if schema.get("type") == "array":
        return [example(schema.get("items", {}), "", ids)] * schema.get("minItems", 0)
    by_format = {
        "date": "2099-01-01",
        "date-time": "2099-01-01T00:00:00Z",
        "uuid": ids["option_id"],
    }
    by_type = {"integer": 1, "number": 1, "boolean": True}
    return by_format.get(schema.get("format")) or by_type.get(schema.get("type"), "x")
