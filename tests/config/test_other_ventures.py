"""Nothing of a chairman's other venture reaches a director or a teammate, by any route.

The routes come from the URL table and from the links on each page, so a new one is covered.
"""

import html
import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import timedelta
from urllib.parse import parse_qs, urldefrag, urlencode, urljoin, urlsplit

import pytest
import requests
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.urls import resolve
from pypdf import PdfReader

from preferences.accounts import services as accounts
from preferences.base.months import shifted
from preferences.models import Actor, Decision, Role
from tests.board.proposals import answers
from tests.config import rules
from tests.config.conftest import BUSINESS
from tests.config.routes import (
    BEYOND_THE_SCHEMA,
    SCHEMA,
    api_routes,
    example,
    page_path,
    page_routes,
    works_in_other_threads,
)
from tests.support.people import ApiClient, bearer, signed_in
from tests.support.stand_in import Reply, speech, text
from tests.support.talk import Meeting

pytestmark = pytest.mark.slow

NAME = "Xanadu"
HIRE = 431_777
#: Its amounts are all 73 million and something, and so is any total or shortfall that they enter.
SECRET = re.compile(
    rf"{NAME}|(?<![\w.])(?:73,?\d{{3}},?\d{{3}}|431,?777)(?![\w-])|\$73(?:\.\d+)? ?M", re.IGNORECASE
)
CSRF = "c" * 32
#: Anyone's request may write these. The signing key is noted when it is first used.
UPKEEP = {"django_session", "boardroom_cache", "preferences_apitoken", "preferences_signingkey"}
#: Only an audit's steps may add to the ledger.
DIRECTORS_WRITES = [
    {"board_comment"},
    {"preferences_auditnote", "chairman_ledger"},
    {"preferences_signoff", "chairman_ledger"},
]


@dataclass(frozen=True)
class Call:
    route: str
    method: str
    url: str
    body: object = field(default="", hash=False)
    content_type: str = "application/json"


@dataclass(frozen=True)
class Answer:
    status: int
    location: str
    text: str
    tables_written: frozenset = frozenset()

    @property
    def let_in(self):
        to_sign_in = self.location.startswith(("/accounts/login/", "/admin/login/"))
        return self.status not in (401, 403, 404, 405) and not to_sign_in


def words_in(body):
    if body.startswith(b"%PDF"):
        return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(body)).pages)
    if body.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(body)) as archive:
            body = b"\n".join(map(archive.read, archive.namelist()))
    return body.decode(errors="replace")


class Visitor:
    def __init__(self, user, server):
        self.server = server
        self.client = Client(raise_request_exception=False)
        self.cookies = {name: cookie.value for name, cookie in signed_in(user).cookies.items()}
        self.token = bearer(user)

    def send(self, call):
        """Rolled back, unless the view works in other threads."""
        is_page = call.route in rules.PAGES
        if works_in_other_threads(urlsplit(call.url).path):
            reply = requests.request(
                call.method,
                self.server.url + call.url,
                data=call.body,
                headers={"X-CSRFToken": CSRF} if is_page else self.token,
                cookies=self.cookies | {"csrftoken": CSRF} if is_page else {},
                allow_redirects=False,
                timeout=60,
            )
            return Answer(reply.status_code, reply.headers.get("Location", ""), reply.text)
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        written = set()

        def note_writes(execute, sql, params, many, context):
            result = execute(sql, params, many, context)
            write = re.match(r'(INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "?(\w+)', sql)
            if write and (sql.startswith("INSERT") or context["cursor"].rowcount):
                written.add(write[2])
            return result

        with transaction.atomic(), connection.execute_wrapper(note_writes):
            if call.content_type == MULTIPART_CONTENT:
                upload = {"file": SimpleUploadedFile("a.csv", b"title,monthly_cost\nA,900\n")}
                reply = self.client.post(call.url, call.body | upload, headers=self.token)
            else:
                sent = (call.method, call.url, call.body, call.content_type)
                reply = self.client.generic(*sent, headers=self.token)
            body = b"".join(reply) if reply.streaming else reply.content
            transaction.set_rollback(True)
        words = f"{reply.headers}\n{words_in(body)}"
        return Answer(reply.status_code, reply.get("Location", ""), words, written - UPKEEP)


def calls_on(world, ids):
    """Every route, with these ids in its address, its query and its body."""
    today = str(world.owner.chairman.today())
    days = {"since": today[:8] + "01", "until": today}
    scope = {"venture": ids["venture_id"], "venture_id": ids["venture_id"]}
    form = scope | {"text": "A van for $900 a month?", "note": "Seen", "step": "queried"}
    for name, pattern in page_routes():
        path = page_path(name, pattern, replace(world, ids=ids))
        url = f"{path}?{urlencode(scope)}"
        yield Call(name, "GET", url)
        yield Call(name, "POST", url, form | {"monthly_cost": "900"}, MULTIPART_CONTENT)
    for name, template, operation in api_routes():
        method = name.split()[0]
        path = template.format_map(defaultdict(lambda: "x", ids))
        asked = {one["name"]: one for one in operation["parameters"] if one["in"] == "query"}
        query = {
            key: example(one["schema"], key, ids | days)
            for key, one in asked.items()
            if one["required"] or key == "venture_id"
        }
        content = operation.get("requestBody", {}).get("content", {})
        body = ""
        if shape := content.get("application/json"):
            least = example(shape["schema"], "", ids | days) | BEYOND_THE_SCHEMA.get(name, {})
            body = json.dumps(
                least | ({"figures": {"monthly_cost": 900}} if "figures" in least else {})
            )
        queries = [query, *(query | {"format": kind} for kind in formats(asked.get("format")))]
        if "venture_id" in asked and not asked["venture_id"]["required"]:
            queries.append({key: query[key] for key in query.keys() - {"venture_id"}})
        for one in queries:
            url = f"{path}?{urlencode(one)}"
            if "multipart/form-data" in content:
                yield Call(name, method, url, {}, MULTIPART_CONTENT)
            else:
                yield Call(name, method, url, body)


def tool_results(visitor, venture_ids):
    """What each tool of `/mcp` answers, with no venture and with each of these."""
    option = {"title": "A van", "figures": {"monthly_cost": 900}}
    given = option | {"question": "A van for $900 a month?", "options": [option], "plan": option}

    def rpc(method, **params):
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        headers = visitor.token | {"Accept": "application/json, text/event-stream"}
        reply = requests.post(f"{visitor.server.url}/mcp", json=body, headers=headers, timeout=90)
        return reply.json()["result"]

    for tool in rpc("tools/list")["tools"]:
        for venture_id in (None, *venture_ids):
            known = given | ({"venture": venture_id} if venture_id else {})
            arguments = {
                key: known[key] for key in known.keys() & tool["inputSchema"]["properties"]
            }
            yield json.dumps(rpc("tools/call", name=tool["name"], arguments=arguments))


def formats(parameter):
    schema = parameter["schema"] if parameter else {}
    reference = (schema.get("allOf") or [schema])[0].get("$ref")
    schema = SCHEMA["components"]["schemas"][reference.split("/")[-1]] if reference else schema
    return schema.get("enum", [])


def links_in(call, page):
    for address in re.findall(r'(?:<a [^>]*href|hx-get)="([^"]+)"', page):
        url = urldefrag(urljoin(call.url, html.unescape(address))).url
        if url.startswith("/"):
            yield Call(resolve(urlsplit(url).path).view_name, "GET", url)


def walk(visitor, calls):
    """Each call with its answer, and then a few of each kind of link that the pages showed."""
    waiting = [(call, None) for call in dict.fromkeys(calls)]
    seen = {call.url for call, _ in waiting}
    followed = Counter()
    for call, source in waiting:
        answer = visitor.send(call)
        yield call, answer, source
        for link in links_in(call, answer.text) if answer.status == 200 else ():
            query = parse_qs(urlsplit(link.url).query)
            kind = (link.route, *sorted(query), *query.get("format", ()))
            if link.url not in seen and followed[kind] < 3:
                seen.add(link.url)
                followed[kind] += 1
                waiting.append((link, call.route))


@dataclass
class Portfolio:
    #: The same parameters three times: for the shared venture twice, and then for the other.
    id_sets: list
    #: Ids and digests, which only a request that names them may get back.
    hidden: list


@pytest.fixture
def portfolio(world, server, claude, settings):
    settings.ANTHROPIC_BASE_URL = claude.url
    owner, auditor, teammate = (
        ApiClient(headers=bearer(user)) for user in (world.owner, world.auditor, world.teammate)
    )
    today = world.owner.chairman.today()

    def post(client, path, body=None, **options):
        reply = client.post(path, body or {}, **options)
        assert reply.status_code < 300, (path, reply.text)
        return reply.json()

    def decide(proposal, **more):
        choice = {"option_id": proposal["options"][0]["id"], "decision": "proceed"}
        reason = {"override_reason": "Needed", "review_date": today + timedelta(9)}
        return post(owner, f"/proposals/{proposal['id']}/decide", choice | reason | more)

    def propose(client, venture_id, title, **money):
        asked = {"question": f"{title}?", "options": [{"title": title, **money}]}
        made = post(client, "/proposals", asked | {"venture_id": venture_id})
        return post(client, f"/proposals/{made['id']}/submit")

    def turn_out(decision, cost):
        actual = {"result": "not_met", "actuals": {"monthly_cost": cost}}
        post(owner, f"/decisions/{decision['id']}/outcomes", actual)

    other = post(owner, "/ventures", {"name": NAME, "description": NAME})["id"]
    scope = {"venture_id": other}
    figures = {"cash": 73_900_000, "cost": 73_100_000, "revenue": 73_200_000}
    post(owner, f"/ventures/{other}/closes", figures | {"month": f"{shifted(today, -1):%Y-%m}"})
    rule = {"figure": NAME.lower(), "op": "<=", "limit": 73_000_001}
    for key, body in {
        "portfolio.max_monthly": {"value": 20_000},
        "budget.max_one_off": scope | {"value": 73_000_002},
        f"rules.{NAME.lower()}": scope | {"value": rule},
    }.items():
        assert owner.put(f"/preferences/{key}", body).status_code == 200, key
    waiver = {"key": "budget.max_one_off", "reason": NAME, "ends_on": today + timedelta(5)}
    waiver = post(owner, "/waivers", scope | waiver)
    hire = [{"label": NAME, "monthly_cost": HIRE, "starts_on": today + timedelta(40)}]
    its_decision = decide(propose(owner, other, NAME, schedule=hire), override_reason=NAME)
    turn_out(its_decision, HIRE)
    post(auditor, f"/audit/exceptions/{its_decision['id']}/accept", {"note": NAME})
    post(auditor, "/audit/sign-offs", scope | {"since": today, "until": today, "note": NAME})
    post(auditor, f"/audit/exceptions/{its_decision['id']}/query", {"note": NAME})
    its_proposal = propose(owner, other, NAME, figures={"monthly_cost": HIRE})
    post(owner, f"/proposals/{its_proposal['id']}/comments", {"text": NAME})
    file = SimpleUploadedFile(f"{NAME}.txt", f"{NAME} sells bread from a van.".encode())
    document = post(
        owner, f"/ventures/{other}/documents", {"file": file}, content_type=MULTIPART_CONTENT
    )
    post(owner, "/invitations", scope | {"role": "director", "invitee": NAME})
    its_meeting = Meeting(server, world.owner, **scope)
    claude.say(speech("omar", f"{NAME} is large.", stance=NAME))
    its_meeting.send(f"{NAME} needs a van.")
    claude.requests.clear()

    # On the shared venture, everything from here on breaches the cap over all ventures.
    shared = world.ids["venture_id"]
    van = {"figures": {"monthly_cost": 900}}
    own = post(
        owner,
        "/proposals",
        {"venture_id": shared, "question": "A van?", "options": [{"title": "A van", **van}]},
    )
    claude.responder = lambda request: Reply((text(json.dumps(answers.ballot("A", 60))),))
    assert its_meeting.api("POST", f"/proposals/{own['id']}/votes").status_code == 201
    turn_out(decide(own), 2500)
    decided = propose(teammate, shared, "A cart", **van)
    decision = decide(decided)
    turn_out(decision, 2500)
    waiting = propose(teammate, shared, "A stand", **van)
    meeting = Meeting(server, world.teammate, venture_id=shared)
    claude.say(speech("omar", "It is over the cap."))
    meeting.send("Should we lease a van for $900 a month? What do the other ventures cost?")
    claude.answer(answers.draft(answers.option("A van", monthly_cost=900)))
    drafted = meeting.call("POST", "/draft").json()["proposal"]
    assert meeting.api("POST", f"/proposals/{drafted['id']}/votes").status_code == 201
    claude.responder = None
    meeting.send("And now?")

    def with_proposal(proposal):
        return {"proposal_id": proposal["id"], "option_id": proposal["options"][0]["id"]}

    check = {"check_id": str(world.teammate.board_sessions.get().plan_checks.first().pk)}
    mine = world.ids | check | {"decision_id": decision["id"], "session_id": meeting.id}
    its = scope | with_proposal(its_proposal)
    its |= {"decision_id": its_decision["id"], "waiver_id": waiver["id"]}
    its |= {"document_id": document["id"], "session_id": its_meeting.id}
    digests = Decision.objects.filter(preference_snapshot__has_key="portfolio.max_monthly")
    return Portfolio(
        [mine | with_proposal(waiting), mine | with_proposal(decided), world.ids | its],
        [*its.values(), *digests.values_list("gate_version", flat=True)],
    )


def every_call(world, portfolio):
    return [call for ids in portfolio.id_sets for call in calls_on(world, ids)]


def test_directors_and_teammates_find_nothing_of_another_venture(world, portfolio, server, claude):
    # A director who is a chairman too is let into the admin and the ledger's pages.
    world.owner.chairman.ventures.get(pk=world.ids["venture_id"]).directors.add(world.stranger)
    calls = every_call(world, portfolio)
    reading = [call for call in calls if call.method == "GET"]
    problems = set()
    written = []

    for who, its_calls in (("director", calls), ("teammate", calls), ("stranger", reading)):
        for call, answer, source in walk(Visitor(getattr(world, who), server), its_calls):
            named = [one for one in portfolio.hidden if one not in f"{call.url}{call.body}"]
            found = SECRET.findall(answer.text) + [one for one in named if one in answer.text]
            if found or answer.status >= 500:
                problems.add(f"{call.route}: {answer.status} and {found[:2]} for {who}")
            if source and who == "director" and not answer.let_in:
                problems.add(f"{source}: shows a director a link to {call.route}, which refuses")
            if who == "director" and answer.tables_written:
                written.append(answer.tables_written)
                if answer.tables_written not in DIRECTORS_WRITES:
                    problems.add(f"{call.route}: a director writes {answer.tables_written}")

    assert not problems, "\n".join(sorted(problems))
    venture_ids = {ids["venture_id"] for ids in portfolio.id_sets}
    for user in (world.director, world.teammate):
        results = "\n".join(tool_results(Visitor(user, server), venture_ids))
        assert BUSINESS in results
        assert SECRET.findall(results) == []
    assert DIRECTORS_WRITES[0] in written
    prompts = json.dumps(claude.requests, ensure_ascii=False)
    assert "Only the chairman sees by how much" in prompts
    assert SECRET.findall(prompts) == []


def test_the_same_search_finds_the_total_wherever_the_chairman_is_shown_it(
    world, portfolio, server
):
    wanted = {
        *("decision", "review", "minutes-pdf", "proposal", "audit-exceptions"),
        *("GET /decisions/{}", "GET /audit/exceptions/export", "POST /gate/evaluate"),
    }
    visitor = Visitor(world.owner, server)

    for call in calls_on(world, portfolio.id_sets[0]):
        if call.route in wanted and call.content_type != MULTIPART_CONTENT:
            assert re.search(
                r"73,?\d{3},?\d{3}", " ".join(SECRET.findall(visitor.send(call).text))
            ), call


def test_a_former_chairman_reaches_no_more_of_their_ventures_than_any_auditor(world, server):
    accounts.grant_role(user=world.owner, role=Role.AUDITOR)
    visitor = Visitor(world.owner, server)
    accounts.remove_role(user=world.owner, role=Role.CHAIRMAN, by=Actor(world.manager))
    everyone = rules.PAGES | rules.API
    still_theirs = {"revoke-token", "DELETE /tokens/{}", "member-remove", "DELETE /members/{}"}

    answered = [(call.route, visitor.send(call)) for call in calls_on(world, world.ids)]

    let_in = {route for route, answer in answered if answer.let_in}
    assert {route for route in let_in if "auditor" not in everyone[route]} == still_theirs
    wrote = {route for route, answer in answered if answer.tables_written}
    assert wrote <= still_theirs | {"DELETE /conversations"}
