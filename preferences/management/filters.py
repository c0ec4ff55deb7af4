"""The options that narrow a list of decisions."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from preferences.audit.search import Filters
from preferences.gate import Verdict
from preferences.management.actions import a_date
from preferences.models import Venture


def add_filter_options(parser: ArgumentParser) -> None:
    parser.add_argument("--since", metavar="DATE", help="the first day, as 2027-01-01")
    parser.add_argument("--until", metavar="DATE", help="the last day")
    parser.add_argument("--verdict", choices=[verdict.value for verdict in Verdict])
    parser.add_argument("--key", metavar="KEY", help="a limit")
    parser.add_argument("--overridden", action=BooleanOptionalAction)


def filters_from(options: Namespace, venture: Venture | None) -> Filters:
    return Filters(
        venture_id=venture.pk if venture else None,
        since=a_date(options.since) if options.since else None,
        until=a_date(options.until) if options.until else None,
        verdict=options.verdict,
        key=options.key,
        overridden=options.overridden,
    )
