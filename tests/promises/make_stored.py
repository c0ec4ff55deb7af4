"""Uses a throwaway installation, and keeps what its user could have stored.

python -m tests.promises.make_stored FOLDER

The keys in the backup and the token in `replies.json` guard nothing but this made-up bakery.
"""

import json
import os
import re
import sys
from datetime import date, timedelta
from pathlib import Path

import django
import requests

import tests.environment  # noqa: F401 (it keeps the developer's own data out of reach)
from tests.board.proposals.answers import ballot, ballots
from tests.support.stand_in import StandIn, speech

TODAY = date.today()  # noqa: DTZ011
SOON = str(TODAY + timedelta(days=30))
COMMANDS = [
    "preferences list --json",
    "decisions check monthly_cost=99k --json",
    "decisions list --json",
    "coordinator get --json",
    "audit verify --json",
]
BUDGET = "budget.max_monthly_usd"


def use(call, claude):
    """Makes one of everything. Returns the routes whose replies last, and those of exports."""
    baseline = {"cash": 40_000, "monthly_cost": 3000, "monthly_revenue": 4200.5}
    venture = call("POST", "/ventures", json={"name": "Café Löwe", "baseline": baseline})["id"]
    scope = {"venture_id": venture}
    call("PUT", f"/preferences/{BUDGET}", json={"value": 5000.25})
    call("PUT", "/preferences/risk.max_drawdown_pct", json=scope | {"value": 15})
    call("PUT", "/preferences/own.note", json={"value": {"list": [1, "é", False]}})
    file = {"file": ("plan.txt", "The oven is paid for.")}
    document = call("POST", f"/ventures/{venture}/documents", files=file)["id"]
    traits = dict.fromkeys(("role", "worldview", "bias", "voice"), "Knows flour")
    call("POST", "/members", json={"name": "Lena", **traits})

    session = call("POST", "/sessions", json=scope)["id"]
    claude.say(speech("omar", "Who opens up on Monday?", stance="Hire first"))
    call("POST", f"/sessions/{session}/messages", json={"text": "A second shop for $9,000? 🙂"})
    options = [
        {"title": "A shop", "figures": {"monthly_cost": 9000}, "impact": {"growth": 0.9}},
        {"title": "A stall", "figures": {"monthly_cost": 1500}, "impact": {"growth": 0.3}},
    ]
    asked = {"question": "Grow?", "options": options, "success_test": "It pays"}
    proposal = call("POST", "/proposals", json=scope | asked)
    votes = dict.fromkeys(("Mary", "Victoria", "Casey", "Elaine"), ballot("A", 70, 40))
    claude.responder = ballots(**votes, Omar=ballot("B", 30, 80))
    call("POST", f"/proposals/{proposal['id']}/votes")
    choice = {"option_id": proposal["options"][0]["id"], "decision": "proceed"}
    choice |= {"override_reason": "The lease is short", "review_date": SOON}
    choice["tripwires"] = [{"figure": "monthly_cost", "op": ">", "value": 9500}]
    decision = call("POST", f"/proposals/{proposal['id']}/decide", json=choice)["id"]
    outcome = {"result": "met", "actuals": {"monthly_cost": 9900}}
    call("POST", f"/decisions/{decision}/outcomes", json=outcome)
    call("POST", f"/decisions/{decision}/uphold", json={"reason": "Sales cover it"})

    waived = {"key": BUDGET, "reason": "Opening", "ends_on": SOON}
    waiver = call("POST", "/waivers", json=scope | waived)["id"]
    van = {"title": "A van", "figures": {"monthly_cost": 400, "drawdown_pct": 2}}
    leaning = call("POST", "/decisions", json=scope | van | {"decision": "proceed"})["id"]
    call("POST", f"/waivers/{waiver}/end")
    call("POST", f"/decisions/{leaning}/keep", json={"reason": "It earns"})
    call("POST", f"/decisions/{leaning}/end", json={"reason": "Sold"})
    for archived in (True, False):
        call("PATCH", f"/ventures/{venture}", json={"archived": archived})
    call("POST", "/invitations", json=scope | {"role": "teammate"})
    evidence = call("GET", "/coordinator/evidence")["items"][0]["id"]
    call("POST", f"/coordinator/evidence/{evidence}/strike")
    lasting = [
        f"/preferences?venture_id={venture}",
        f"/decisions/{decision}",
        f"/sessions/{session}",
        f"/documents/{document}/passages",
        f"/documents/{document}/file",
        f"/decisions/{leaning}",
        f"/decisions/{decision}/review",
        f"/proposals/{proposal['id']}",
        *("/members", "/notes", "/scorecard", "/coordinator/evidence", "/waivers"),
    ]
    return lasting, [f"/sessions/{session}/export", "/conversations"]


def close_and_sign_off(call, *, auditor, agent):
    """A second venture's month, with an agent's proposal. Returns the routes whose replies last."""
    venture = call("POST", "/ventures", json={"name": "Mill"})["id"]
    scope = {"venture_id": venture}
    month = f"{TODAY.replace(day=1) - timedelta(days=1):%Y-%m}"
    books = {"month": month, "cash": 90_000, "cost": 4000, "revenue": 2500, "one_off_cost": 500}
    for correction in ({}, {"revenue": 2600.5}):
        call("POST", f"/ventures/{venture}/closes", json=books | correction)
    note = {"since": month, "until": month, "text": "A quiet month."}
    call("PUT", f"/ventures/{venture}/update/note", json=note)

    loan = {"amount": 20_000, "yearly_rate_pct": 8, "term_months": 24}
    lines = [{"label": "A miller", "starts_on": SOON, "monthly_cost": 3000}, {"loan": loan}]
    asked = {"question": "Hire?", "options": [{"title": "A miller", "schedule": lines}]}
    proposal = call("POST", "/proposals", json=scope | asked, token=agent)
    route = f"/proposals/{proposal['id']}"
    call("POST", f"{route}/submit", token=agent)
    call("POST", f"{route}/comments", json={"text": "Is the loan signed?"})
    choice = {"option_id": proposal["options"][0]["id"], "decision": "proceed"}
    decision = call("POST", f"{route}/decide", json=choice | {"override_reason": "Harvest"})["id"]

    exception = f"/audit/exceptions/{decision}"
    call("POST", f"{exception}/query", json={"note": "Why now?"}, token=auditor)
    call("POST", f"{exception}/answer", json={"note": "The grain is in."})
    call("POST", f"{exception}/accept", json={"note": "Understood."}, token=auditor)
    period = {"since": f"{month}-01", "until": str(TODAY)}
    call("POST", "/audit/sign-offs", json=scope | period, token=auditor)
    return [
        f"/ventures/{venture}/closes?corrected=true",
        f"/decisions/{decision}",
        f"/audit/sign-offs?venture_id={venture}",
        route,
        exception,
    ]


def events(server, token):
    """A new session's stream, as the last event of each name."""
    url, headers = f"{server.url}/api/v1/sessions", {"Authorization": f"Bearer {token}"}
    session = content(requests.post(url, json={}, headers=headers, timeout=60))["id"]
    headers["Accept"] = "text/event-stream"
    stream = requests.post(
        f"{url}/{session}/messages", json={"text": "Hi"}, headers=headers, timeout=60
    )
    return {
        name: json.loads(data) for name, data in re.findall("event: (.*)\ndata: (.*)", stream.text)
    }


def printed(command, env):
    from tests.support.server import boardroom

    done = boardroom(*command.split(), env=env)
    return {"exit": done.returncode, "json": json.loads(done.stdout)}


def content(reply):
    assert reply.ok, reply.text
    return reply.json() if "json" in reply.headers["Content-Type"] else reply.text


def make(folder):
    from board.llm.choice import ModelChoice, save_choice
    from tests.support.server import Server, boardroom, new_data_folder

    env = new_data_folder(os.environ["BOARDROOM_DATA_DIR"])

    def run(*arguments):
        done = boardroom(*arguments, env=env)
        done.check_returncode()
        return done.stdout.strip().rpartition("\n")[2]

    token = run("token", "ada")
    agent = run("token", "ada", "--scope", "agent", "--label", "Coder")
    auditor = run("token", "Aud", "--role", "auditor")
    with StandIn() as claude, Server(env | claude.env) as server:

        def call(method, path, token=token, **options):
            url, headers = f"{server.url}/api/v1{path}", {"Authorization": f"Bearer {token}"}
            return content(requests.request(method, url, headers=headers, timeout=60, **options))

        lasting, exported = use(call, claude)
        lasting += close_and_sign_off(call, auditor=auditor, agent=agent)
        replies, exports = (
            {path: call("GET", path) for path in paths} for paths in (lasting, exported)
        )
        claude.say(speech("omar", "Hello.", stance="Listen"))
        kept = {
            "token": token,
            "replies": replies,
            "exports": exports,
            "events": events(server, token),
        }
        kept["health"] = content(requests.get(f"{server.url}/healthz", timeout=60))
    kept["commands"] = {command: printed(command, env) for command in COMMANDS}
    elsewhere = {"provider": "other", "base_url": "https://model.invalid/v1", "model": "one"}
    voters = (("omar", "another"),)
    save_choice(ModelChoice(hosted=True, api_key="not-a-key", ballot_models=voters, **elsewhere))

    folder.mkdir(parents=True)
    kept["fingerprint"] = run("audit", "key").split()[-1]
    (folder / "replies.json").write_text(json.dumps(kept, indent=1) + "\n")
    run("backup", folder / "backup.zip")
    run("audit", "export", folder / "ledger.jsonl")
    for kind in ("csv", "json", "xlsx"):
        run("preferences", "export", folder / f"preferences.{kind}")


if __name__ == "__main__":
    os.environ |= {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": ""}
    django.setup()
    make(Path(sys.argv[1]))
