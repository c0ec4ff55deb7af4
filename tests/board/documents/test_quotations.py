from urllib.parse import unquote

from board.documents.quotations import check_quotations, quotations_in
from board.models import Session
from board.sessions import exports
from board.sessions.services import open_session
from preferences.models import Actor
from preferences.ventures import services as ventures
from tests.board.documents.files import pdf
from tests.board.sessions.test_library import long_session
from tests.preferences.sheets.files import as_xlsx
from tests.support.people import signed_in

PLAN = pdf(
    "The lease runs for five years, with no break clause.\nMargins reach 1.5% after a re-",
    "fit of the kitchen. Rent is $9,000 a month. We don't expect growth of -4% again.",
)
CASES = {
    "the lease runs for five years": "plan.pdf, page 1",
    "Rent is **$9,000** a month.": "plan.pdf, page 2",
    "we don’t expect growth": "plan.pdf, page 2",
    "after a refit of the kitchen": "plan.pdf, page 1",
    "The lease runs … no break clause": "plan.pdf, page 1",
    "One busy shop": "the venture’s description",
    "the lease runs for two years": "",
    "no break clause … the lease runs": "",
    "Margins reach 15%": "",
    "Rent is $9": "",
    "Rent is €9,000 a month": "",
    "growth of 4% again": "",
    "ease runs for five": "",
    "a secret of another venture": "",
}


def test_a_quotation_is_found_only_where_its_words_and_amounts_stand(add, chairman, venture):
    add("plan.pdf", PLAN)
    other = ventures.create_venture(by=Actor(chairman.user), name="Other")
    add("other.md", "A secret of another venture.", venture=other)
    session = open_session(by=Actor(chairman.user), venture_id=venture.pk)
    checked = {text: check_quotations(session, f"It says “{text}”.")[0] for text in CASES}
    assert {text: each["source"] for text, each in checked.items()} == CASES
    assert checked.pop("The lease runs … no break clause")["left_out"] == "for five years, with"
    assert all((each["status"] == "found") == bool(each["source"]) for each in checked.values())
    assert checked["we don’t expect growth"]["link"].endswith("?at=2#passage-2")


def test_quotations_are_known_by_any_languages_marks():
    speech = (
        'A "moat" isn\'t the founders\' job. "One two three", „vier fünf sechs“,'
        " « sept huit neuf »,"
        " 'it isn't ten', “40 shops”, 「家賃は高い」."
        "\n> a block\n> of words\n\n> “Just this part” (p. 2)"
    )
    assert quotations_in(speech) == [
        *("One two three", "vier fünf sechs", "sept huit neuf", "it isn't ten", "40 shops"),
        *("家賃は高い", "a block of words", "Just this part"),
    ]


def test_a_speech_with_no_quotation_costs_no_query(chairman, venture, django_assert_num_queries):
    session = open_session(by=Actor(chairman.user), venture_id=venture.pk)
    with django_assert_num_queries(0):
        assert check_quotations(session, "Sign nothing yet.") == []


LEASE = """The landlord will pay for the roof. The lease is not cancellable for five years.

The café's rent is $4,000¹ a month. We can't afford a second oven. Sales were $9 million.

The tenant may leave early unless rent is owed. The result was (3,000) in March.
我们不会支付租金。"""
TURNED = {
    "The cafe's rent is $4,000 a month": ("found", None),
    "[t]he landlord will pay [sic]": ("found", None),
    "Rent: $9,000": ("found", None),
    "Month: January | Revenue: $5,000": ("found", None),
    "landlord will [not] pay": ("not_found", None),
    "January ... Revenue: -$3,000": ("not_found", None),
    "Rent: $9,000, Month: March": ("not_found", None),
    "a month. We can": ("not_found", None),
    "The result was 3,000": ("not_found", None),
    "is ... cancellable for five years": ("shortened", "not"),
    "is […] cancellable for five years": ("shortened", "not"),
    "cancellable for five years": ("shortened", "not"),
    "afford a second oven": ("shortened", "can't"),
    "Sales were $9": ("shortened", "million"),
    "The tenant may leave early": ("shortened", "unless rent is owed"),
    "3,000 in March": ("shortened", "("),
    "会支付租金": ("shortened", "不"),
}


def test_a_quotation_cannot_be_turned_round(add, chairman, venture):
    def in_dollars(sheet):
        for cell in (*sheet["B"], *sheet["C"]):
            cell.number_format = '"$"#,##0'

    add("lease.md", LEASE)
    rows = [["Month", "Revenue", "Rent"], ["January", 5000, 9000], ["March", -3000, 8000]]
    add("months.xlsx", as_xlsx(rows, in_dollars))
    session = open_session(by=Actor(chairman.user), venture_id=venture.pk)
    checked = {text: check_quotations(session, f"It says “{text}”.")[0] for text in TURNED}
    assert {text: (it["status"], it.get("left_out")) for text, it in checked.items()} == TURNED


def test_a_later_place_that_has_it_whole_is_preferred(add, chairman, venture):
    add(
        "plan.md", "\n\n".join(["We never sell on credit.", *["Flour."] * 90, "We sell on credit."])
    )
    session = open_session(by=Actor(chairman.user), venture_id=venture.pk)
    [checked] = check_quotations(session, "“sell on credit”")
    assert (checked["status"], checked["source"]) == ("found", "plan.md, line 183")


def test_the_marks_go_into_the_exports_and_key_insights(chairman):
    session = long_session(chairman.user, 1)
    Session.objects.filter(pk=session.pk).update(title="Вторая пекарня?", pins_revision=1)
    speech = "It says “rent is free” and “One … shop, really” and “One … shop”."
    marks = check_quotations(session, speech)
    marks[1] |= {"status": "shortened", "source": "plan.md", "left_out": "<busy>"}
    session.messages.filter(number=2).update(text=speech, quotations=marks, pinned=True)
    session.refresh_from_db()
    exported = exports.download(session, "md")
    assert exported.text.count("- **Not found:** “rent is free”") == 2
    assert exported.text.count("in plan.md, leaving out “\\<busy>”") == 2
    assert unquote(exported["Content-Disposition"]).endswith("вторая-пекарня.md")
    assert exports.as_json(session)["messages"][1]["quotations"] == marks
    page = signed_in(chairman.user).get(session.get_absolute_url()).text
    assert 'data-quotation="not_found"' in page.partition('id="insights"')[2]
