from playwright.sync_api import expect

from tests.support.browser import assert_accessible


def test_a_director_queries_the_chairman_answers_and_the_period_is_signed_off(
    server, browse, limit, decide, chairman, director
):
    limit("budget.max_monthly_usd", 5000)
    decide({"monthly_cost": 6000}, title="A van", override_reason="The old one broke")
    page = browse(f"{server.url}/audit/exceptions/", director)
    page.get_by_text("Accept or query").click()
    page.get_by_label("Your note").fill("Why not lease?")
    assert_accessible(page)
    page.get_by_role("button", name="Query", exact=True).click()
    expect(page.get_by_text("Open: queried")).to_be_visible()

    home = browse(server.url, chairman.user)
    expect(home.get_by_text("Why not lease?")).to_be_visible()
    home.locator("details.answer summary").click()
    home.get_by_label("Your answer").fill("No lease was offered")
    assert_accessible(home)
    home.get_by_role("button", name="Send the answer").click()
    expect(home).to_have_url(f"{server.url}/")
    expect(home.get_by_text("Why not lease?")).to_have_count(0)

    # The director's tab is from before the answer.
    page.get_by_text("Accept or query").click()
    page.get_by_label("Your note").fill("Fair enough")
    page.get_by_role("button", name="Accept", exact=True).click()
    expect(page.get_by_role("alert").first).to_contain_text("newer ground or note")
    expect(page.get_by_text("No lease was offered")).to_be_visible()
    page.get_by_role("button", name="Accept", exact=True).click()

    page.get_by_role("link", name="Sign-off", exact=True).click()
    page.get_by_role("button", name="Sign off").click()
    expect(page.get_by_text("1 decision, with 1 exception accepted")).to_be_visible()
    assert_accessible(page)
