from dataclasses import replace
from io import BytesIO

from markdown_it import MarkdownIt
from pypdf import PdfReader

from board.printing.markdown import as_markdown
from board.printing.pdf import as_pdf
from board.proposals import deciding
from board.proposals.minutes.compose import minutes_of
from preferences.decisions import record_decision
from preferences.ledger import signing
from preferences.models import Actor
from tests.board.proposals.conftest import BUDGET, SHOP, STALL
from tests.support.people import signed_in


def printed(decision):
    pages = PdfReader(BytesIO(as_pdf(minutes_of(decision)))).pages
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_both_formats_hold_the_whole_record(propose, decide, teammate):
    proposal = deciding.submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate))
    decision = decide(proposal, 0, override_reason="The lease will not wait")

    for minutes in (printed(decision), as_markdown(minutes_of(decision))):
        for fact in (
            *("How should we grow?", "Proceed: Open a second shop", "Try a market stall"),
            *("The lease will not wait", "overrides the gate on: Monthly budget", "$5,000"),
            *("tess, on", "Entered by tess", "Computed", "It pays its way, by 1 June 2099"),
            *("No vote was held", decision.entry.hash, signing.fingerprint()),
        ):
            assert fact in minutes


def test_minutes_stay_as_they_were_whatever_changes(propose, decide, limit, venture, chairman):
    proposal = propose()
    decision = decide(proposal, 1)
    before = as_markdown(minutes_of(decision))

    limit(BUDGET, 1)
    venture.name, chairman.user.username = "Renamed", "someone"
    venture.save()
    chairman.user.save()
    proposal.options.all().delete()

    assert as_markdown(minutes_of(type(decision).objects.get())) == before


def test_the_pdf_prints_greek_cyrillic_and_accents_and_owns_up_to_the_rest(
    propose, decide, chairman
):
    names = "Zoë Łukasiewicz, Ελένη Παπαδοπούλου, Дмитрий Їжак, Nguyễn"

    whole, partial = (decide(propose(question=each), 1) for each in (names, "東京?"))

    assert names in printed(whole)
    assert "font lacks" not in printed(whole)
    assert 0 < printed(partial).index("its font lacks") < printed(partial).index("■■?")
    pages = (signed_in(chairman.user).get(f"/decisions/{d.pk}/minutes/") for d in (whole, partial))
    assert ["print this page" in page.text for page in pages] == [False, True]


def test_the_longest_texts_run_over_pages_and_are_all_there(propose, decide):
    long = replace(STALL, title="W" * 120, summary="word " * 399 + "LAST", risks=["r" * 500] * 10)

    decision = decide(propose(*[long] * 4), 0, override_reason="line\n" * 990 + "THE END")

    minutes = printed(decision)
    assert (minutes.count("LAST"), minutes.count("THE END")) == (4, 1)


def test_markup_stays_text_in_every_format(propose, decide, chairman):
    nasty = '<img src="x.png"/> <b>[a](b) | c &amp;'
    option = replace(SHOP, title=nasty, summary="# Approved\n\n1. by all", figures={nasty: nasty})
    decision = decide(propose(option, STALL, question=nasty), 0, "kill", override_reason=nasty)

    html = MarkdownIt("commonmark").enable("table").render(as_markdown(minutes_of(decision)))
    page = signed_in(chairman.user).get(f"/decisions/{decision.pk}/minutes/").text
    assert nasty in printed(decision)
    assert "<p># Approved 1. by all</p>" in html
    for tag in ('<img src="x', "<b>", '<a href="b"'):
        assert tag not in html + page


def test_a_decision_with_no_proposal_has_minutes_too(chairman, venture):
    decision = record_decision(
        venture=venture,
        title="An oven",
        figures={"one_off_cost": 700, "ltv": None},
        decision="pause",
        by=chairman.user,
    )

    assert "Pause: An oven" in printed(decision)
    assert "| One-off cost | $700 | Stated | Entered by ada |" in as_markdown(minutes_of(decision))


def test_minutes_are_for_the_chairman_an_auditor_and_the_author(
    propose, decide, api, chairman, auditor, teammate, stranger
):
    theirs = decide(
        deciding.submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate)), 1
    )
    other = decide(propose(), 1)

    def statuses(user, decision):
        path = f"/decisions/{decision.pk}/minutes"
        replies = [signed_in(user).get(path + end) for end in ("/", ".pdf", ".md")]
        return {each.status_code for each in [*replies, api(user).get(f"{path}?format=pdf")]}

    assert [statuses(user, theirs) for user in (chairman.user, auditor, teammate)] == [{200}] * 3
    assert statuses(stranger.user, theirs) == statuses(teammate, other) == {404}


def test_a_decisions_page_leads_to_its_minutes(propose, decide, chairman, auditor):
    decision = decide(propose(), 1)
    minutes = f"/decisions/{decision.pk}/minutes/"

    for reader in (chairman.user, auditor):
        client = signed_in(reader)
        assert f'href="{minutes}"' in client.get(decision.get_absolute_url()).text
        assert "Try a market stall" in client.get(minutes).text
