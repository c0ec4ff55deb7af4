import pytest

from preferences.store import set_preference
from tests.coordinator.examples import MATCHING, approval, choice
from tests.support.people import bearer, signed_in

PAGES = [f"/profile/{page}" for page in ("", "evidence/", "pairs/", "score/", "review/")]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_the_chairmans_alone(path, client, chairman, venture, stranger, teammate, teach):
    teach(choice("growth", "speed"), venture=venture)
    url = f"{path}?venture={venture.pk}"
    people = (chairman.user, stranger.user, teammate)
    assert [signed_in(user).get(url).status_code for user in people] == [200, 404, 403]
    assert client.get(url).status_code == 302


def test_a_stranger_cannot_strike_out(stranger, teach):
    piece = teach(choice("growth", "speed")).evidence
    assert signed_in(stranger.user).post(f"/profile/evidence/{piece.pk}/strike/").status_code == 404


def test_a_broken_answer_to_a_pair_is_refused(chairman):
    assert signed_in(chairman.user).post("/profile/pairs/", {"options": "["}).status_code == 422


def test_the_queries_do_not_grow_with_the_evidence(chairman, teach, django_assert_max_num_queries):
    teach(approval(**MATCHING), 20)
    browser = signed_in(chairman.user)
    for path in PAGES[:2]:
        with django_assert_max_num_queries(20):
            assert browser.get(path).status_code == 200


def test_the_ranges_are_explained_only_where_they_are_drawn(chairman, teach):
    browser = signed_in(chairman.user)
    teach(approval(**MATCHING))
    assert "four times in five" not in browser.get(PAGES[0]).text
    teach(choice("growth", "speed"))
    assert "four times in five" in browser.get(PAGES[0]).text


def test_the_evidence_of_a_category_tells_only_its_own_fields(chairman, teach):
    teach(approval(**MATCHING))

    page = signed_in(chairman.user).get(f"{PAGES[1]}?category=communication").text

    assert "Approved the work. Detail level: balanced." in page
    assert "Verbosity" not in page


@pytest.mark.parametrize("sign", ["evidence", "directive", "token"])
def test_coding_preferences_wait_for_a_sign_of_code(sign, chairman, teach):
    def shown():
        page = signed_in(chairman.user).get(PAGES[0]).text
        assert "Business criteria" in page
        return {words in page for words in ("Coding style", "Effort on code", "Review a plan")}

    teach(choice("growth", "speed"))
    bearer(chairman.user, "full")
    assert shown() == {False}

    if sign == "evidence":
        teach(approval(**MATCHING))
    elif sign == "directive":
        set_preference(chairman=chairman, key="coding_style.verbosity", value="concise").unwrap()
    else:
        bearer(chairman.user, "coordinator")

    assert shown() == {True}
