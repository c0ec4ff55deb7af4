"""Uses a throwaway installation, and keeps what its user could have stored.

python -m tests.promises.make_stored FOLDER

The keys in the backup and the token in `replies.json` guard nothing but this made-up bakery.
"""

import json
import os
import sys
from datetime import date, timedelta
from pathlib import Path

import django
import requests

import tests.environment  # noqa: F401 (it keeps the developer's own data out of reach)
from tests.board.proposals.answers import ballot, ballots
from tests.support.stand_in import StandIn, speech

SOON = str(date.today() + timedelta(days=30))  # noqa: DTZ011
BUDGET = "budget.max_monthly_usd"


def use(call, claude):
    """Makes one of everything. Returns the routes whose replies do not change with the date."""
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
    decision = call("POST", f"/proposals/{proposal['id']}/decide", json=choice)["id"]
    call("POST", f"/decisions/{decision}/outcomes", json={"result": "met"})
    call("POST", "/waivers", json=scope | {"key": BUDGET, "reason": "Opening", "ends_on": SOON})
    return [
        f"/preferences?venture_id={venture}",
        f"/decisions/{decision}",
        f"/sessions/{session}",
        f"/documents/{document}/passages",
        f"/documents/{document}/file",
        *("/members", "/notes", "/scorecard", "/coordinator/evidence"),
    ]


def content(reply):
    assert reply.ok, reply.text
    return reply.json() if "json" in reply.headers["Content-Type"] else reply.text


def make(folder):
    from board.llm.choice import Choice, save_choice
    from tests.support.server import Server, boardroom, new_data_folder

    env = new_data_folder(os.environ["BOARDROOM_DATA_DIR"])

    def run(*arguments):
        done = boardroom(*arguments, env=env)
        done.check_returncode()
        return done.stdout.strip().rpartition("\n")[2]

    token = run("token", "ada")
    with StandIn() as claude, Server(env | claude.env) as server:

        def call(method, path, **options):
            url, headers = f"{server.url}/api/v1{path}", {"Authorization": f"Bearer {token}"}
            return content(requests.request(method, url, headers=headers, timeout=60, **options))

        replies = {path: call("GET", path) for path in use(call, claude)}
    save_choice(Choice(hosted=True, api_key="not-a-key"))

    folder.mkdir(parents=True)
    kept = {"token": token, "fingerprint": run("audit", "key").split()[-1], "replies": replies}
    (folder / "replies.json").write_text(json.dumps(kept, indent=1) + "\n")
    run("backup", folder / "backup.zip")
    run("audit", "export", folder / "ledger.jsonl")
    for kind in ("csv", "json", "xlsx"):
        run("preferences", "export", folder / f"preferences.{kind}")


if __name__ == "__main__":
    os.environ |= {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": ""}
    django.setup()
    make(Path(sys.argv[1]))
