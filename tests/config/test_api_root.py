from collections import Counter

from config.api import api


def test_each_operation_has_a_name_of_its_own_with_no_module_in_it():
    paths = api.get_openapi_schema()["paths"]
    names = Counter(each["operationId"] for path in paths.values() for each in path.values())

    assert names["record_evidence"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_a_401_says_which_scheme_is_wanted(client):
    assert client.get("/api/v1/ventures")["WWW-Authenticate"] == "Bearer"
