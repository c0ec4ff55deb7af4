import re
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

from django.template import Context, Template

from preferences import gate
from preferences.base.amounts import COMMA, Notation
from preferences.charts.drawing import Mark, draw
from preferences.charts.sources import options_chart, venture_chart
from preferences.forecast import BookedBaseline, BookedCommitment, Books, Line, Outlook, Trend

TODAY = date(2026, 12, 31)


def checked(cash=620_000, notation=None, **figures):
    cost = Decimal(88_000)
    revenue = Decimal(30_000)
    outlook = Outlook(TODAY, Trend(TODAY, cost, revenue))
    position = gate.Position(cash and Decimal(cash), cost, revenue, outlook=outlook)
    return gate.evaluate(gate.GateInput(figures, {}, position, notation=notation or Notation()))


def rendered(chart, small=False):
    template = Template("{% load cash %}{% cash_chart chart small=small %}")
    return template.render(Context({"chart": chart, "small": small}))


def table_of(chart):
    table = ElementTree.fromstring(rendered(chart)).find(".//table")
    return [[cell.text or "" for cell in row] for row in table.iter("tr")]


def test_an_option_stands_beside_doing_nothing_in_the_key_and_the_table():
    chart = options_chart([("Two hires", checked(monthly_cost=28_000, one_off_cost=0))])

    rows = table_of(chart)

    assert rows[0] == ["Month", "Doing nothing", "Two hires"]
    assert rows[2] == ["January 2027", "$562,000", "$534,000"]
    assert rows[-1] == ["December 2028", "-$772,000", "-$1,444,000"]
    assert "<strong>Doing nothing</strong> runs out on 21 Nov 2027" in rendered(chart)
    assert "<strong>Two hires</strong> runs out on 7 Aug 2027" in rendered(chart)


def test_a_line_meets_zero_on_the_day_that_cash_runs_out():
    drawing = draw(options_chart([("A van", checked(monthly_cost=500, one_off_cost=300_000))]))

    for line in drawing.lines:
        assert line.runs_out.y == drawing.zero
        assert f"{line.runs_out.x[:-1]},{drawing.zero[:-1]}" in line.points.split()


def test_each_option_has_a_style_of_its_own():
    options = [(f"Option {cost}", checked(monthly_cost=cost)) for cost in range(6)]

    assert len({line.style for line in draw(options_chart(options)).lines}) == 7


def test_an_option_with_no_figures_is_not_drawn_as_free():
    assert table_of(options_chart([("With this", checked())]))[0] == ["Month", "Doing nothing"]


def test_nothing_is_drawn_where_cash_is_unknown():
    assert rendered(options_chart([("With this", checked(None, monthly_cost=5))])).strip() == ""


def test_closes_come_before_the_forecast_and_near_decisions_share_a_flag():
    closes = [(date(2026, 11, 30), Decimal(680_000)), (date(2026, 10, 31), Decimal(740_000))]
    days = [date(2025, 1, 1), date(2027, 3, 1), date(2027, 3, 9), date(2027, 6, 1)]
    marks = [Mark(day, f"<b>{day}</b>") for day in days]

    chart = venture_chart(checked().forecast, Notation(), closes, marks)

    assert table_of(chart)[1:4] == [
        ["October 2026", "$740,000", ""],
        ["November 2026", "$680,000", ""],
        ["December 2026", "", "$620,000"],
    ]
    assert [mark.text for mark in draw(chart).marks] == ["1–2", "3"]
    assert "<li>&lt;b&gt;2027-03-01&lt;/b&gt;, 1 Mar 2027</li>" in rendered(chart)


def test_levels_are_round_and_in_the_chairman_s_notation():
    chart = options_chart([("", checked(2_400_000, Notation("EUR", COMMA)))])

    levels = [level.text for level in draw(chart).levels]

    assert levels == ["0 €", "500k €", "1m €", "1,5m €", "2m €", "2,5m €"]


def test_an_overdrawn_venture_is_drawn_whole():
    [line] = draw(options_chart([("", checked(-5_000))])).lines

    assert all(0 <= float(point.split(",")[1]) <= 100 for point in line.points.split())


def test_the_small_version_keeps_its_table_and_drops_its_axes():
    small = rendered(options_chart([("With this", checked(monthly_cost=5))]), small=True)

    assert "<table>" in small
    assert "<text" not in small
    assert not re.search(r"\bstyle\b", small)


def test_the_line_from_the_last_close_to_today_follows_the_season_and_one_off_money():
    closed = date(2026, 9, 30)
    season = tuple(map(Decimal, [0] * 9 + [0, 9000, 3100]))
    baseline = BookedBaseline(
        Decimal(50_000), Trend(closed, Decimal(3100), revenue_by_month=season)
    )
    van = BookedCommitment((Line(one_off_cost=Decimal(20_000)),), date(2026, 10, 11))
    *amounts, outlook = Books(baseline, (van,)).on(TODAY)
    forecast = gate.forecast_for(gate.GateInput({}, {}, gate.Position(*amounts, outlook=outlook)))

    chart = venture_chart(forecast, Notation(), [(closed, baseline.cash)])

    assert chart.series[1].points[:5] == [
        (date(2026, 10, 10), 49_000),
        (date(2026, 10, 11), 28_900),
        (date(2026, 10, 31), 26_900),
        (date(2026, 11, 30), 32_800),
        (TODAY, 32_800),
    ]


def test_a_flag_at_the_top_of_the_plot_hangs_clear_of_today():
    closes = [(date(2026, 11, 30), Decimal(630_000))]
    marks = [Mark(TODAY, "A van"), Mark(date(2027, 6, 1), "A hire")]

    drawn = ElementTree.fromstring(
        rendered(venture_chart(checked().forecast, Notation(), closes, marks))
    )

    assert [int(text.get("y")) for text in drawn.findall(".//svg[@class='mark']/text")] == [23, -15]
