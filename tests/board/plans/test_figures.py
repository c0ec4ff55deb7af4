import pytest

from board.plans.figures import FigureSource, KnownFigures, with_unchecked_marked
from board.templatetags.figures import with_figures
from board.templatetags.speech import markdown
from preferences.base.amounts import Notation

TOLD = "We have $38,500. Rent is 9000, on a six-month lease. Cash lasts 4.6 months. Margin: 12.4%."


def trace(speech):
    known = KnownFigures(Notation())
    known.add(lambda: [FigureSource(TOLD, "your message", "/sessions/1/#message-1")])
    return known.trace(speech)


@pytest.mark.parametrize(
    "figure",
    [
        "$38,500",
        "$39k",
        "$40k",
        "40k",
        "$9,000",
        "4.6 months",
        "five months",
        "4 months",
        "12%",
        "6 months",
    ],
)
def test_a_figure_that_was_given_is_traced_through_rounding(figure):
    (found,) = trace(f"So, {figure} it is.")

    assert (found["text"], found["status"], found["source"]) == (figure, "traced", "your message")


@pytest.mark.parametrize(
    "figure",
    ["$10,000", "$38,400", "$108,000", "three months", "10%", "$12", "9000%", "€9,000", "12-month"],
)
def test_any_other_is_unchecked(figure):
    assert [(found["text"], found["status"]) for found in trace(f"Say {figure} here.")] == [
        (figure, "unchecked")
    ]


def test_counts_and_years_are_not_figures():
    assert trace("Ask 50 customers in 2027, twice.") == []


def test_marks_go_round_whole_figures_and_never_inside_a_tag():
    speech = "**$9,000** not $9, [or $77](https://example.com/$9) <b>$9</b>"
    figures = trace(speech)

    html = with_figures(markdown(speech), figures)

    assert '<strong><a class="traced" href="/sessions/1/#message-1"' in html
    assert html.count("<small> unchecked</small>") == 2
    assert 'href="https://example.com/$9"' in html
    assert "&lt;b&gt;" in html
    assert with_unchecked_marked("$9,000 not $9.", figures) == "$9,000 not $9 (unchecked)."
