"""Every URL, as each kind of person and each token scope, against `rules.py`."""

import json
from collections import defaultdict
from urllib.parse import urlencode

import requests
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client

from tests.config import rules
from tests.config.conftest import BUSINESS, CONFIDED
from tests.config.routes import (
    BEYOND_THE_SCHEMA,
    api_routes,
    example,
    page_path,
    page_routes,
    works_in_other_threads,
)
from tests.support.people import ApiClient, bearer, signed_in

PEOPLE = ("stranger", "teammate", "auditor", "director", "manager", "owner")
#: These read what they act on from the query or the form.
WITH_FORM = {
    *("proposal-new", "coordinator-confirm", "coordinator-dismiss"),
    *("admin:preferences_venture_remove_teammate", "admin:preferences_venture_remove_director"),
}
#: Nobody here has a sample company, so even those who may remove theirs get a 404.
NOTHING_THERE = {"sample-remove", "DELETE /sample"}


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert {name for name, _ in page_routes()} == rules.PAGES.keys()
    assert {name for name, _, _ in api_routes()} == rules.API.keys()
    assert rules.PAGES.keys() | rules.API.keys() >= rules.FOR_DIRECTORS


class Walk:
    """Notes who got in where. Each request is rolled back, so the next finds the same world."""

    def __init__(self):
        self.let_in, self.problems = defaultdict(set), []

    def note(self, route, who, status, location, body):
        if status >= 500:
            self.problems.append(f"{route}: {status} for {who}")
        to_sign_in = location.startswith(("/accounts/login/", "/admin/login/"))
        if status not in (401, 403, 404, 405) and not to_sign_in:
            self.let_in[route].add(who)
        if who not in ("owner", "owner:read") and CONFIDED.encode() in body:
            self.problems.append(f"{route}: {who} can read the conversation")
        if who in ("nobody", "stranger", "manager") and BUSINESS.encode() in body:
            self.problems.append(f"{route}: {who} can read about the venture")

    def call(self, route, who, send, *arguments, **options):
        with transaction.atomic():
            reply = send(*arguments, **options)
            body = b"".join(reply) if reply.streaming else reply.content
            transaction.set_rollback(True)
        self.note(route, who, reply.status_code, reply.get("Location", ""), body)

    def call_server(self, route, who, method, url, **options):
        """For a view that works in other threads, which no transaction here can hold."""
        reply = requests.request(method, url, allow_redirects=False, timeout=60, **options)
        self.note(route, who, reply.status_code, reply.headers.get("Location", ""), reply.content)

    def expect(self, route, allowed):
        found = self.let_in[route]
        if route in rules.FOR_DIRECTORS:
            allowed = allowed | {"director"}
        if found - allowed:
            self.problems.append(f"{route}: lets in {sorted(found - allowed)}")
        if allowed - found and route not in NOTHING_THERE:
            self.problems.append(f"{route}: keeps out {sorted(allowed - found)}")


def with_manager(allowed):
    """Toward the owner's things, the superuser is one more stranger."""
    return allowed | rules.MANAGER if "stranger" in allowed else allowed


def test_pages_let_in_only_those_that_their_rule_names(world, server, settings, claude):
    settings.ANTHROPIC_BASE_URL = claude.url
    walk, client = Walk(), Client(raise_request_exception=False)
    cookies = {who: signed_in(getattr(world, who)).cookies for who in PEOPLE}
    cookies = {"nobody": {}} | {
        who: {k: v.value for k, v in c.items()} for who, c in cookies.items()
    }
    csrf = "c" * 32
    form = {name: world.ids[f"{name}_id"] for name in ("venture", "teammate", "director")}
    for who in PEOPLE:
        TOTP.activate(getattr(world, who), "JBSWY3DPEHPK3PXP")
        RecoveryCodes.activate(getattr(world, who))
    for name, pattern in page_routes():
        path = page_path(name, pattern, world)
        sent_form = form if name in WITH_FORM else {}
        query = f"?{urlencode(sent_form)}"
        for who, jar in cookies.items():
            for method in ("get", "post"):
                if works_in_other_threads(path):
                    sent = {"cookies": jar | {"csrftoken": csrf}, "headers": {"X-CSRFToken": csrf}}
                    walk.call_server(name, who, method, server.url + path, **sent)
                elif who not in walk.let_in[name]:
                    client.cookies.clear()
                    client.cookies.load(jar)
                    walk.call(name, who, getattr(client, method), path + query, sent_form)
        walk.expect(name, with_manager(rules.PAGES[name]))

    assert not walk.problems, "\n".join(walk.problems)


WITH_ITS_OWN = "owner:agent, on its own"


def agent_at_work(world):
    """Its headers, and the ids of a session and a proposal that it made."""
    headers = bearer(world.owner, "agent")
    agent, scope = ApiClient(headers=headers), {"venture_id": world.ids["venture_id"]}
    session = agent.post("/sessions", scope).json()
    asked = {"question": "Which?", "options": [{"title": "This"}]}
    proposal = agent.post("/proposals", scope | asked).json()
    ids = {"proposal_id": proposal["id"], "option_id": proposal["options"][0]["id"]}
    return headers, ids | {"session_id": session["id"]}


def test_the_api_lets_in_only_the_people_and_scopes_that_a_rule_names(
    world, server, settings, claude
):
    settings.ANTHROPIC_BASE_URL = claude.url
    walk, client = Walk(), Client(raise_request_exception=False)
    tokens = {"nobody": {}} | {who: bearer(getattr(world, who)) for who in PEOPLE}
    scopes = ("read", "coordinator", "agent")
    tokens |= {f"owner:{scope}": bearer(world.owner, scope) for scope in scopes}
    tokens[WITH_ITS_OWN], its_own = agent_at_work(world)
    for name, template, operation in api_routes():
        method = name.split()[0]
        query = {
            each["name"]: example(each["schema"], each["name"], world.ids)
            for each in operation["parameters"]
            if each["in"] == "query" and (each["required"] or each["name"] == "venture_id")
        }
        content = operation.get("requestBody", {}).get("content", {})
        shape = content.get("application/json")
        least = example(shape["schema"], "", world.ids) if shape else {}
        body = json.dumps(least | BEYOND_THE_SCHEMA.get(name, {})) if shape else ""
        for who, headers in tokens.items():
            ids = world.ids | its_own if who == WITH_ITS_OWN else world.ids
            path = template.format_map(defaultdict(lambda: "x", ids))
            url = f"{path}?{urlencode(query)}"
            if works_in_other_threads(path) and method != "GET":
                walk.call_server(name, who, method, server.url + url, data=body, headers=headers)
            elif "multipart/form-data" in content:
                upload = {"file": SimpleUploadedFile("a.bin", b"x")}
                walk.call(name, who, client.post, url, upload, headers=headers)
            else:
                sent = (method, url, body, "application/json")
                walk.call(name, who, client.generic, *sent, headers=headers)
        allowed = set(with_manager(rules.API[name]))
        if "owner" in allowed and (method == "GET" or name in rules.READS_ONLY):
            allowed.add("owner:read")
        if name in rules.FOR_THE_COORDINATOR:
            allowed.add("owner:coordinator")
        if name in rules.FOR_AGENTS:
            allowed |= {"owner:agent", WITH_ITS_OWN}
        if name in rules.AN_AGENTS_OWN:
            allowed.add(WITH_ITS_OWN)
        walk.expect(name, allowed)

    assert not walk.problems, "\n".join(walk.problems)
