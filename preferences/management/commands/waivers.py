from argparse import Namespace

from preferences.accounts import access
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    a_date,
    an_id,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.waivers import services as waivers

api = when_used("preferences.waivers.api")


class Command(ActionsCommand):
    help = "Lift a limit for one venture until a date, and review what leaned on it."

    def add_actions(self, add: AddAction) -> None:
        grant = add("grant", "lift one limit")
        grant.add_argument("key", metavar="KEY")
        grant.add_argument("--until", required=True, metavar="DATE", help="its last day")
        grant.add_argument("--reason", required=True)
        add("list", "print waivers, newest first")
        add("end", "end a waiver before its date").add_argument("id", metavar="ID")
        add("reviews", "print the decisions whose waiver has ended")
        keep = add("keep", "let such a decision stand")
        keep.add_argument("id", metavar="DECISION")
        keep.add_argument("--reason", required=True)

    def do_grant(self, options: Namespace) -> None:
        waiver = waivers.grant_waiver(
            venture=self.own_venture(),
            key=options.key,
            reason=options.reason,
            ends_on=a_date(options.until),
            by=self.actor,
        )
        self.reply(
            lambda: as_json(api.WaiverOut, waiver), f"{waiver.pk}  {waiver} until {waiver.ends_on}."
        )

    def do_list(self, options: Namespace) -> None:
        found = access.waivers_of(self.user)
        if self.venture:
            found = found.filter(venture=self.venture)
        rows = []
        for waiver in found:
            state = f"until {waiver.ends_on}" if waiver.in_force else "ended"
            rows.append((waiver.pk, state, waiver, waiver.reason))
        self.reply(lambda: as_json_list(api.WaiverOut, found), table(rows, "No waivers."))

    def do_end(self, options: Namespace) -> None:
        waiver = access.waiver_for(self.user, an_id(options.id))
        waivers.end_waiver(waiver=waiver, by=self.actor)
        self.reply(lambda: as_json(api.WaiverOut, waiver), f"Ended: {waiver}.")

    def do_reviews(self, options: Namespace) -> None:
        due = waivers.reviews_due(self.chairman)
        if self.venture:
            due = due.filter(waiver__venture=self.venture)
        rows = ((use.decision_id, use.decision, use.waiver) for use in due)
        self.reply(lambda: as_json_list(api.ReviewDueOut, due), table(rows, "Nothing to review."))

    def do_keep(self, options: Namespace) -> None:
        decision = access.decision_for(self.user, an_id(options.id))
        waivers.keep_decision(decision=decision, reason=options.reason, by=self.actor)
        self.reply(lambda: {"success": True}, f"“{decision}” stands.")
