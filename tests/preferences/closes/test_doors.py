"""Closes through the API, the command and the pages."""

import json
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse

from preferences.closes import history
from preferences.models import Actor
from preferences.ventures.baselines import set_baseline
from tests.preferences.sheets.files import as_csv, as_xlsx
from tests.preferences.sheets.statements import BY_HAND, LIKE_XERO, PLAIN, QUARTER
from tests.support.people import signed_in
from tests.support.server import run

JANUARY = {"month": "2027-01", "cash": 560_000.5, "cost": 90_000, "revenue": 30_500}


@pytest.fixture(autouse=True)
def _april(studio, clock):
    clock(date(2027, 4, 2))


def stored(venture):
    closes = reversed(history.closes_of(venture))
    return [(f"{one.month:%Y-%m}", one.cash, one.cost, one.revenue) for one in closes]


def upload(rows):
    return {"file": SimpleUploadedFile("accounts.xlsx", as_xlsx(rows))}


class TestApi:
    @pytest.fixture
    def client(self, api, chairman, _april):
        return api(chairman.user)

    def test_a_month_is_closed_corrected_and_listed(self, client, studio):
        path = f"/ventures/{studio.pk}/closes"

        first = client.post(path, JANUARY)
        second = client.post(path, JANUARY | {"cost": 91_000}).json()

        assert first.status_code == 201
        assert first.json().items() >= JANUARY.items()
        assert first.json()["expected"] == {"cash": 562_000, "cost": 88_000, "revenue": 30_000}
        assert second["corrects_id"] == first.json()["id"]
        assert client.get(path).json() == {"items": [second], "count": 1}
        assert client.get(f"{path}?corrected=true").json()["count"] == 2

    def test_an_open_month_is_refused(self, client, studio):
        reply = client.post(f"/ventures/{studio.pk}/closes", JANUARY | {"month": "2027-04"})

        assert reply.status_code == 422
        assert "April 2027 is not over yet" in reply.text

    def test_a_token_that_only_reads_cannot_close(self, api, chairman, studio):
        reply = api(chairman.user, "read").post(f"/ventures/{studio.pk}/closes", JANUARY)

        assert reply.status_code == 403

    def test_a_sheet_is_tried_imported_and_its_growth_accepted(self, client, studio):
        path = f"/ventures/{studio.pk}/closes/import"
        tried = client.post(f"{path}?dry_run=true", upload(BY_HAND), MULTIPART_CONTENT).json()
        assert {"label": "Rent", "role": "cost"} in tried["lines"]
        assert stored(studio) == []

        done = client.post(path, upload(BY_HAND), MULTIPART_CONTENT).json()

        assert done["months"] == tried["months"]
        assert stored(studio) == QUARTER
        path = f"/ventures/{studio.pk}/trend"
        assert client.get(path).json()["revenue_growth_pct"] == 7
        assert client.post(path, {"accept": ["revenue_growth_pct"]}).status_code == 200
        assert studio.baselines.first().revenue_growth_pct == 7


def test_the_api_and_the_command_take_an_encoding(api, chairman, studio, tmp_path):
    sheet = tmp_path / "accounts.csv"
    sheet.write_bytes(as_csv(BY_HAND).decode().replace("Rent", "Nájemné ř").encode("cp1250"))
    path = f"/ventures/{studio.pk}/closes/import?dry_run=true&encoding="

    for encoding, label in (("cp1250", "Nájemné ř"), ("cp1252", "Nájemné ø")):
        file = SimpleUploadedFile("a.csv", sheet.read_bytes())
        reply = api(chairman.user).post(path + encoding, {"file": file}, MULTIPART_CONTENT)
        assert {"label": label, "role": "cost"} in reply.json()["lines"]
        assert label in run("closes", "import", sheet, "--dry-run", "--encoding", encoding)


class TestCommand:
    @pytest.fixture
    def importing(self, tmp_path):
        def importing(rows, *flags):
            (tmp_path / "accounts.csv").write_bytes(as_csv(rows))
            return run("closes", "import", tmp_path / "accounts.csv", *flags)

        return importing

    def test_a_month_is_closed_beside_its_forecast(self, studio):
        flags = "--cash", "560k", "--cost", "$90,000", "--revenue", "30500"

        printed = run("closes", "record", "2027-01", *flags)

        assert printed.splitlines()[2].split() == ["Expected", "$562,000", "$88,000", "$30,000"]
        assert json.loads(run("closes", "list", "--json"))[0]["cash"] == 560_000

    def test_a_sheet_without_cash_needs_only_the_last_month_s(self, studio, importing):
        with pytest.raises(CommandError, match="cash at the end of March 2027 is needed"):
            importing(LIKE_XERO)
        assert stored(studio) == []

        importing(LIKE_XERO, "--cash", "447,950")

        assert [month[1] for month in stored(studio)] == [None, None, 447_950]
        assert studio.baselines.count() == 2

    def test_a_new_import_keeps_what_the_sheet_cannot_say(self, studio, importing, close):
        close("2027-03", cash=447_950, cost=91_000, revenue=34_350, one_off_cost=4_000)

        importing(LIKE_XERO)
        importing(LIKE_XERO)

        assert studio.closes.count() == 3
        assert studio.baselines.first().monthly_cost == 87_000

    def test_a_doubtful_cell_stores_nothing(self, studio, importing):
        with pytest.raises(CommandError, match="Cell C5: “ninety” is not a number"):
            importing([*PLAIN[:3], (), ("2027-03", 1, "ninety", 3)])

        assert stored(studio) == []

    def test_a_month_that_is_not_over_is_left_out(self, studio, importing):
        printed = importing([*PLAIN, ("2027-04", "", 100, "")])

        assert "April 2027 is not over, and was left out." in printed
        assert stored(studio) == QUARTER

    def test_named_lines_are_remembered(self, studio, importing):
        importing(BY_HAND, "--cost-line", "Salaries")

        again = json.loads(importing(BY_HAND, "--dry-run", "--json"))

        assert [month["cost"] for month in again["months"]] == [70_000, 70_000, 71_000]


class TestPages:
    @pytest.fixture
    def client(self, chairman, _april):
        return signed_in(chairman.user)

    def test_the_page_asks_for_the_earliest_open_month_and_then_the_next(self, client, studio):
        url = reverse("close", args=[studio.pk])
        assert "Close January 2027" in client.get(url).text
        assert "$562,000" in client.get(url).text

        page = client.post(url, JANUARY, follow=True).text

        assert "Close February 2027" in page
        assert "+$2,000" in page

    def test_home_asks_until_the_last_month_is_closed(self, client, studio, close):
        assert "Close January 2027" in client.get(reverse("home")).text
        assert "Update the baseline" not in client.get(reverse("home")).text

        close("2027-03")

        assert reverse("close", args=[studio.pk]) not in client.get(reverse("home")).text

    def test_a_killed_venture_is_offered_no_month_but_can_close_one(self, client, studio, decide):
        decide({}, decision="kill")
        url = reverse("close", args=[studio.pk])

        page = client.get(url)

        assert "form" not in page.context
        assert "Bakery is killed, so it asks for no more closes" in page.text
        assert "January 2027 is closed" in client.post(url, JANUARY, follow=True).text

    def test_a_second_tab_does_not_correct_a_close_unasked(self, client, studio, close):
        url = reverse("close", args=[studio.pk])
        first = close("2027-01")

        page = client.post(url, JANUARY).text

        assert "has been closed since this page was opened" in page
        assert f'name="corrects" value="{first.pk}"' in page
        assert 'value="90000"' in page
        client.post(url, JANUARY | {"corrects": first.pk})
        assert stored(studio) == [("2027-01", 560_000.5, 90_000, 30_500)]

    def test_an_offer_is_taken_only_as_it_was_shown(self, client, studio, close):
        for month, *figures in QUARTER:
            close(month, *figures)
        page = client.get(reverse("close", args=[studio.pk]))
        assert "Revenue changed by 7% a month" in page.text
        sent = {"part": "revenue_growth_pct", "measured_to": page.context["measured_to"]}
        close("2027-03", revenue=60_000)

        client.post(reverse("accept-trend", args=[studio.pk]), sent)

        assert studio.baselines.first().revenue_growth_pct == 0

    def test_only_figures_that_were_shown_are_imported(self, client, studio):
        url = reverse("import-closes", args=[studio.pk])

        def send(page, **changes):
            form = page.context["form"]
            fields = {name: form[name].value() for name in form.field_of.values()}
            fields |= {form.field_of[key]: role for key, role in changes.items()}
            return client.post(
                url, fields | {"statement": form.packed, "digest": form.digest, "close": ""}
            )

        changed = send(client.post(url, upload(BY_HAND)), rent="left_out")
        assert "Your choices changed the figures" in changed.text
        assert stored(studio) == []

        assert send(changed).status_code == 302
        assert [month[2] for month in stored(studio)] == [76_000, 77_500, 79_000]
        assert client.post(url, upload(BY_HAND)).context["reading"].roles["rent"] == "left_out"

    def test_a_file_that_cannot_be_read_says_why(self, client, studio):
        url = reverse("import-closes", args=[studio.pk])

        page = client.post(url, upload([PLAIN[0], ("01/02/2027", 1, 2, 3)])).text

        assert "Cell A2: “01/02/2027” could have the day or the month first" in page
        assert "did not come back whole" in client.post(url, {"statement": "x"}).text

    def test_the_preview_keeps_an_unticked_box_and_takes_an_encoding(
        self, client, studio, chairman
    ):
        set_baseline(venture=studio, cash=1, by=Actor(chairman.user))
        path = reverse("import-closes", args=[studio.pk])
        sheet = as_csv(BY_HAND).decode().replace("Rent", "Nájemné ř").encode("cp1250")
        file = SimpleUploadedFile("a.csv", sheet)
        first = client.post(path, {"file": file, "encoding": "cp1250"})

        sent = {"statement": first.context["form"].packed, "asked_keep_baseline": "yes"}
        again = client.post(path, sent)

        assert "Nájemné ř" in first.text
        assert 'name="asked_keep_baseline"' in first.text
        ticks = [page.context["form"]["keep_baseline"].value() for page in (first, again)]
        assert ticks == [True, False]
