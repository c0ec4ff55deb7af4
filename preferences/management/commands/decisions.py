import sys
from argparse import Namespace
from operator import itemgetter
from typing import Any

from preferences import checks, decisions, gate
from preferences.accounts import access
from preferences.audit.search import find_decisions
from preferences.audit.tables import write_decisions
from preferences.base.amounts import Notation
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    an_id,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.management.files import add_output_arguments, format_of, write_file
from preferences.management.filters import add_filter_options, filters_from
from preferences.management.lines import read_figures, read_line
from preferences.management.names import only_venture
from preferences.models import Decision, Ruling
from preferences.state.decisions import state_of, with_state
from preferences.ventures import positions

schemas = when_used("preferences.decisions.schemas")


class Command(ActionsCommand):
    help = "Check figures against the limits, and record and read decisions."

    def add_actions(self, add: AddAction) -> None:
        check = add("check", "print the verdict; exit 0 on a pass, else 3")
        record = add("record", "record a decision")
        record.add_argument("decision", choices=Ruling.values)
        record.add_argument("title", metavar="TITLE")
        record.add_argument("--reason", default="", help="needed to proceed against the gate")
        record.add_argument("--fix", action="append", default=[], help="a change that you made")
        record.add_argument("--gate-version", metavar="DIGEST", help="refuse if an input changed")
        for parser in (check, record):
            figures = parser.add_argument(
                "figures", nargs="+", default=[], metavar="NAME=VALUE", help="monthly_cost=3k"
            )
            figures.required = False  # With nargs="*", figures could not follow an option.
            parser.add_argument(
                "--line",
                nargs="+",
                action="append",
                default=[],
                metavar="NAME=VALUE",
                help="a line of the schedule: starts_on=2027-03-01 monthly_cost=14k",
            )
            parser.add_argument("--no-money", action="store_true", help="no money is involved")
            parser.add_argument("--not-applicable", action="append", default=[], metavar="KEY")
            parser.add_argument("--supersedes", metavar="ID", help="the decision that it corrects")
        add_filter_options(add("list", "print decisions, newest first"))
        export = add("export", "write decisions as CSV, XLSX or JSON")
        add_output_arguments(export)
        add_filter_options(export)
        add("show", "print one decision").add_argument("id", metavar="ID")
        end = add("end", "stop a decision's monthly amounts")
        end.add_argument("id", metavar="ID")
        end.add_argument("--reason", default="")
        end.add_argument("--spent", action="store_true", help="its one-off money stays spent")

    def do_check(self, options: Namespace) -> None:
        venture = self.venture or only_venture(self.user)
        chairman, venture = access.gate_scope(self.user, venture.pk if venture else None)
        standing = checks.standing(chairman=chairman, venture=venture, supersedes=self._earlier())
        result = standing.check(
            **self._money(chairman.notation), not_applicable=options.not_applicable
        )
        data = result.as_json()
        scope = f"For {venture}" if venture else "For no venture, so under the global limits alone"
        self.reply(lambda: data, f"{scope}\n{_findings(data['verdict'], data['findings'])}")
        if result.verdict is not gate.Verdict.PASS:
            sys.exit(3)

    def do_record(self, options: Namespace) -> None:
        decision = decisions.record_decision(
            venture=self.own_venture(),
            title=options.title,
            **self._money(self.chairman.notation),
            decision=options.decision,
            override_reason=options.reason,
            not_applicable=options.not_applicable,
            quick_fixes_applied=options.fix,
            supersedes=self._earlier(),
            gate_version=options.gate_version,
            by=self.actor,
        )
        self._show(decision)

    def do_list(self, options: Namespace) -> None:
        found = find_decisions(self.user, filters_from(options, self.venture))
        found = with_state(found.select_related("chairman", "venture"))
        rows = (
            (
                row.pk,
                row.chairman.day_of(row.created_at),
                row.venture,
                row.verdict,
                _ruling(row),
                row,
            )
            for row in found
        )
        self.reply(
            lambda: as_json_list(schemas.DecisionOut, found), table(rows, "No decisions yet.")
        )

    def do_export(self, options: Namespace) -> None:
        found = find_decisions(self.user, filters_from(options, self.venture))
        kind = format_of(options.file, options.format, as_json=options.json)
        write_file(options.file, lambda file: write_decisions(file, kind, found, self.user))

    def do_show(self, options: Namespace) -> None:
        self._show(access.decision_for(self.user, an_id(options.id)))

    def do_end(self, options: Namespace) -> None:
        decision = access.decision_for(self.user, an_id(options.id))
        positions.end_commitment(
            decision=decision, reason=options.reason, spent=options.spent, by=self.actor
        )
        self.reply(
            lambda: as_json(schemas.DecisionOut, decision), f"Ended the commitment of “{decision}”."
        )

    def _show(self, decision: Decision) -> None:
        findings = _findings(decision.verdict, decision.findings)
        lines = [f"{decision.pk}  {_ruling(decision)}: {decision}", findings]
        if decision.override_reason:
            lines.append(f"Reason: {decision.override_reason}")
        self.reply(lambda: as_json(schemas.DecisionOut, decision), "\n".join(lines))

    def _earlier(self) -> Decision | None:
        text = self.options.supersedes
        return access.decision_for(self.user, an_id(text)) if text else None

    def _money(self, notation: Notation) -> dict[str, Any]:
        return {
            "figures": read_figures(self.options.figures, notation),
            "schedule": [read_line(pairs, notation) for pairs in self.options.line],
            "no_money": self.options.no_money,
        }


def _ruling(decision: Decision) -> str:
    return ", ".join([decision.decision, *state_of(decision).marks])


def _findings(verdict: str, findings: list[dict[str, Any]]) -> str:
    rows = map(itemgetter("status", "label", "scope", "sentence"), findings)
    return f"Verdict: {verdict}\n{table(rows, 'No limit is set.')}"
