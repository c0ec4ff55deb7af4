"""Random histories, after each step of which every view of the record must tell one story.

The model here is plain lists and loops, and shares no code with the product. For a longer run,
set HISTORIES and STEPS in the environment.
"""

import os
from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.core.cache import caches
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from board.models import Session
from board.plans.situation import situation_of
from preferences.checks import standing
from preferences.ledger.verify import verify_database
from preferences.models import Venture
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"
MOST = 1000
RULINGS = st.sampled_from(["proceed", "proceed", "proceed", "pause", "decline", "kill"])
COSTS = st.sampled_from([100, 600, 1200])
PICK = st.integers(0, 20)


@dataclass
class Made:
    id: str
    title: str
    ruling: str
    cost: int
    risky: bool
    on_waiver: bool
    superseded_by: "Made | None" = None
    ended: bool = False
    watched: bool = False
    reopened: bool = False
    cleared: bool = False

    @property
    def commits(self):
        return self.ruling == "proceed" and not (self.ended or self.superseded_by)

    @property
    def state(self):
        if self.superseded_by:
            return "superseded"
        return "ended" if self.ended else "reopened" if self.reopened else "stands"


class Story(RuleBasedStateMachine):
    def __init__(self, chairman, venture, client, browser):
        super().__init__()
        self.chairman = chairman
        self.venture = str(venture.pk)
        self.client = client
        self.browser = browser
        self.made = []
        self.waiver = None
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)
        caches["local"].clear()

    def send(self, path, body=None, method="post"):
        reply = getattr(self.client, method)(path, body or {})
        assert reply.status_code < 300, reply.text
        return reply.json()

    def read(self, path):
        return self.client.get(path).json()

    @property
    def standing(self):
        return [made for made in self.made if not made.superseded_by]

    @property
    def cost(self):
        return sum(made.cost for made in self.made if made.commits)

    @property
    def killed(self):
        rulings = [made.ruling for made in self.standing if made.ruling in ("kill", "proceed")]
        return rulings[-1:] == ["kill"]

    @property
    def flags(self):
        flags = []
        for made in self.standing:
            if made.ruling == "kill":
                flags = []
            elif made.risky and made.ruling != "decline" and not (made.ended or made.cleared):
                flags.append(made)
        return flags

    def record(self, ruling, cost, risky, earlier=None):
        title = f"Decision {len(self.made)}."
        figures = {"monthly_cost": cost, "drawdown_pct": 80 if risky else 1}
        body = {"venture_id": self.venture, "title": title, "decision": ruling, "figures": figures}
        body |= {"override_reason": "Needs must", "supersedes": earlier and earlier.id}
        made = Made(self.send("/decisions", body)["id"], title, ruling, cost, risky, False)
        if earlier:
            earlier.superseded_by = made
            made.watched = earlier.watched and ruling == "proceed"
        self.made.append(made)
        made.on_waiver = bool(self.waiver) and ruling == "proceed" and self.cost > MOST

    @rule(ruling=RULINGS, cost=COSTS, risky=st.booleans())
    def decide(self, ruling, cost, risky):
        self.record(ruling, cost, risky)

    @precondition(lambda self: self.standing)
    @rule(pick=PICK, ruling=RULINGS, cost=COSTS, risky=st.booleans())
    def correct(self, pick, ruling, cost, risky):
        self.record(ruling, cost, risky, one_of(self.standing, pick))

    @precondition(lambda self: self.cost)
    @rule(pick=PICK)
    def end(self, pick):
        made = one_of([made for made in self.made if made.commits], pick)
        self.send(f"/decisions/{made.id}/end")
        made.ended = True

    @rule()
    def grant_or_end_a_waiver(self):
        if self.waiver:
            self.send(f"/waivers/{self.waiver}/end")
            self.waiver = None
        else:
            ends_on = self.chairman.today() + timedelta(days=60)
            body = {"venture_id": self.venture, "key": BUDGET, "reason": "Now", "ends_on": ends_on}
            self.waiver = self.send("/waivers", body)["id"]

    @precondition(lambda self: self.standing)
    @rule(pick=PICK, sales=st.sampled_from([10, 10, 900]))
    def report(self, pick, sales):
        made = one_of(self.standing, pick)
        if not made.watched:
            wire = {"figure": "sales", "op": "<", "value": 500}
            plan = {"review_date": self.chairman.today(), "tripwires": [wire]}
            self.send(f"/decisions/{made.id}/review", plan, "put")
            made.watched = True
        self.send(f"/decisions/{made.id}/outcomes", {"result": "met", "actuals": {"sales": sales}})
        made.reopened = sales < 500

    @precondition(lambda self: any(made.state == "reopened" for made in self.made))
    @rule(pick=PICK)
    def let_stand(self, pick):
        made = one_of([made for made in self.made if made.state == "reopened"], pick)
        self.send(f"/decisions/{made.id}/uphold", {"reason": "It will pass"})
        made.reopened = False

    @precondition(lambda self: self.flags)
    @rule(pick=PICK)
    def clear_a_flag(self, pick):
        made = one_of(self.flags, pick)
        self.send(f"/decisions/{made.id}/clear-flag", {"reason": "We go on"})
        made.cleared = True

    @invariant()
    def everything_agrees(self):
        home = self.read("/home")
        self.check_decisions(home)
        self.check_venture(home)
        self.check_needs(home)
        self.check_what_the_board_is_told()
        assert verify_database([self.chairman]).faults == []

    def check_decisions(self, home):
        newest_first = self.made[::-1]
        expected = [
            (made.id, made.state, made.superseded_by and made.superseded_by.id, made.on_waiver)
            for made in newest_first
        ]
        for rows, count in ((self.read("/decisions")["items"], None), (home["decisions"], 6)):
            told = [(r["id"], r["state"], r["superseded_by"], bool(r["waived"])) for r in rows]
            assert told == expected[:count]
        page = self.browser.get("/audit/").text
        for made in self.made:
            row = page.partition(made.title)[2].partition("</tr>")[0]
            marked = [word for word in ("superseded", "reopened", "ended") if f">{word}" in row]
            assert (marked or ["stands"]) == [made.state]
            assert ("on a waiver" in row) == made.on_waiver

    def check_venture(self, home):
        state = "killed" if self.killed else "flagged" if self.flags else "active"
        [health] = home["ventures"]
        assert health["state"] == self.read("/ventures")["items"][0]["state"] == state
        assert (
            f'field-state">{state.title()}' in self.browser.get("/admin/preferences/venture/").text
        )
        position = self.read(f"/ventures/{self.venture}/position")
        assert position["monthly_cost"] == health["position"]["monthly_cost"] == self.cost
        assert home["spend"]["monthly_cost"] == (0 if self.killed else self.cost)

    def check_what_the_board_is_told(self):
        """It is cached, so a step that the cache missed would show here."""
        venture = Venture.objects.get(pk=self.venture)
        told = situation_of(Session(owner=self.chairman.user, venture=venture))
        assert told.inputs == standing(chairman=venture.chairman, venture=venture).inputs
        assert ("end this venture" in told.facts[-1].text) == bool(self.killed)

    def check_needs(self, home):
        page = self.browser.get("/").text
        reopened = [made for made in self.made if made.state == "reopened"]
        for kind, waiting in (("flagged", self.flags), ("reopened", reopened)):
            titles = [] if self.killed else [made.title for made in waiting]
            told = [need["title"] for need in home["needs"] if need["kind"] == kind]
            assert sorted(told) == sorted(titles)
            assert page.count(f'data-need="{kind}"') == len(titles)


def one_of(choices, pick):
    return choices[pick % len(choices)]


@pytest.mark.slow
def test_the_pages_the_api_and_the_position_agree_after_every_step(chairman, venture, limit, api):
    limit(BUDGET, MOST)
    limit("risk.max_drawdown_pct", 20)
    client = api(chairman.user)
    browser = signed_in(chairman.user)

    run_state_machine_as_test(
        lambda: Story(chairman, venture, client, browser),
        settings=settings(
            max_examples=int(os.environ.get("HISTORIES", "4")),
            stateful_step_count=int(os.environ.get("STEPS", "16")),
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
