from collections import defaultdict

from ninja import Schema

from config.api import api

APPS = ("preferences", "board", "coordinator", "config")


def descendants(parent):
    for child in parent.__subclasses__():
        yield child
        yield from descendants(child)


def test_no_two_schemas_share_a_name():
    """OpenAPI keeps one schema for each name, so a namesake would be described wrongly."""
    published = api.get_openapi_schema(path_prefix="/api/v1")["components"]["schemas"]
    modules = defaultdict(set)
    for schema in descendants(Schema):
        if schema.__module__.partition(".")[0] in APPS:
            modules[schema.__name__].add(schema.__module__)
    assert modules.keys() & published.keys()
    assert {name: found for name, found in modules.items() if len(found) > 1} == {}
