from board.proposals.writing import OptionText, ProposalText, create_proposal
from preferences.models import Actor
from preferences.ventures.baselines import set_baseline
from tests.support.people import signed_in


def test_the_comparison_draws_every_option_beside_doing_nothing(chairman, venture, api):
    by = Actor(chairman.user)
    options = [
        OptionText(title, figures={"monthly_cost": cost, "one_off_cost": 0})
        for title, cost in (("Gas", 100), ("Wood", 900))
    ]
    options.append(OptionText("Coal"))
    proposal = create_proposal(venture=venture, text=ProposalText("Which?", options, ""), by=by)
    client = signed_in(chairman.user)
    assert "<figure" not in client.get(proposal.get_absolute_url()).text

    set_baseline(venture=venture, cash=9000, monthly_cost=500, by=by)

    page = client.get(proposal.get_absolute_url()).text
    for label in ("Doing nothing", "A: Gas", "B: Wood"):
        assert f"<strong>{label}</strong> runs out on" in page
    assert "Not drawn until its money is known: C: Coal" in page
    chart = api(chairman.user).get(f"/proposals/{proposal.pk}").json()["cash_chart"]
    assert [line["label"] for line in chart["series"]] == ["Doing nothing", "A: Gas", "B: Wood"]
