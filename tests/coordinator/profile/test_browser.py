from playwright.sync_api import expect

from coordinator.scoring.traits import Key
from preferences.store import get_preference
from tests.coordinator.examples import MATCHING, approval
from tests.support.browser import assert_accessible


def click(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def test_a_new_user_starts_the_weights_and_can_undo_it(server, browse, chairman):
    page = browse(f"{server.url}/profile/", chairman.user)
    expect(page.get_by_text("Verbosity:")).to_be_hidden()
    click(page, "Start", "link")
    assert_accessible(page)
    taste = {"Safety": 10, "Profit": 4, "Growth": 2, "Wellbeing": 1, "Speed": 0.5}
    scale = ["poor", "weak", "fair", "good", "excellent"]
    for _ in range(8):
        worth = [
            sum(taste[name] * scale.index(word) for name, word in map(str.split, rows))
            for rows in (
                card.locator("li").all_inner_texts() for card in page.locator(".card").all()
            )
        ]
        click(page, "Pick plan A" if worth[0] > worth[1] else "Pick plan B")

    expect(page.locator("#decision")).to_contain_text("inferred")
    expect(page.locator("#decision li").first).to_contain_text("Safety")
    click(page, "8 pieces of evidence", "link")
    for number in (8, 7, 6):
        click(page, f"Strike out number {number}")
    assert get_preference(chairman=chairman, key=Key.CRITERIA) is None
    click(page, "Evidence", "link")
    click(page, "Restore number 6")
    assert get_preference(chairman=chairman, key=Key.CRITERIA).inferred


def test_suggestions_are_confirmed_and_dismissed(server, browse, chairman, teach, direct):
    direct(Key.DETAIL, "brief")
    teach(approval(**MATCHING), 7)
    teach({"user_action": "rejected", "pattern": "<b>mocks</b>", "reason": "<script>x</script>"})
    page = browse(f"{server.url}/profile/", chairman.user)
    expect(page.locator("#patterns")).to_contain_text("<script>x</script>")
    assert_accessible(page)

    click(page, "Confirm Detail")
    click(page, "Dismiss Verbosity")

    expect(page.locator("#communication")).to_contain_text("Detail: balanced set by you")
    expect(page.locator("#coding_style")).to_contain_text("Verbosity: balanced default")
    click(page, "Change Verbosity", "link")
    expect(page.get_by_role("radio", name="Balanced")).to_be_checked()


def test_the_forms_score_and_review(server, browse, chairman, example_profile):
    page = browse(f"{server.url}/profile/score/", chairman.user)
    page.get_by_label("Verbosity").select_option("balanced")
    page.get_by_label("Tests").fill("100")
    page.get_by_label("Auto-fix confidence").fill("0.95")
    page.get_by_label("Breaks something").select_option("No")
    click(page, "Score it")
    expect(page.locator("#result")).to_contain_text("58.18 of 100")
    assert_accessible(page)

    click(page, "Review a plan", "link")
    page.get_by_role("textbox", name="Task").first.fill("Write it up")
    page.get_by_label("Kind of work").first.select_option("documentation")
    page.get_by_label("Minutes").first.fill("60")
    click(page, "Review it")
    expect(page.locator("#result")).to_contain_text("Tests: 24 minutes")
    page.get_by_role("textbox", name="Task").last.fill("Patch it")
    page.get_by_label("Security fixes").last.check()
    click(page, "Review it")
    expect(page.locator("#result")).to_contain_text("Patch it: You ask to confirm security fixes")
    expect(page.locator("#result")).to_contain_text("47.50 of 100")
