from board.documents.quotations import check_quotations, quotations_in
from board.sessions.services import open_session
from preferences.models import Actor
from preferences.ventures import services as ventures
from tests.board.documents.files import pdf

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
