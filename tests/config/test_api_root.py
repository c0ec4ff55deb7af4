from collections import Counter

from config.api import api as root


def test_each_operation_has_a_name_of_its_own_with_no_module_in_it():
    paths = root.get_openapi_schema()["paths"]
    names = Counter(each["operationId"] for path in paths.values() for each in path.values())

    assert names["record_evidence"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_an_empty_parameter_is_none_to_a_read_but_not_to_a_delete(api, chairman):
    client = api(chairman.user)
    client.put("/preferences/a.b", {"value": 1, "source": None})

    assert client.delete("/preferences/a.b?venture_id=").status_code == 422
    assert client.get("/preferences?venture_id=&keys=").json()["a.b"]["value"] == 1


def test_a_401_says_which_scheme_is_wanted(client):
    assert client.get("/api/v1/ventures")["WWW-Authenticate"] == "Bearer"
