from importlib import import_module
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import MULTIPART_CONTENT

from board.documents.pack import remove_document
from board.documents.passages import matching_passages, passages_of
from board.llm.tokens import estimate_tokens
from board.models.documents import IndexEntry, Wording
from board.prompts.pack import Pack, pack_for
from preferences.errors import Conflict
from preferences.models import Actor
from preferences.ventures import services as ventures
from tests.support.people import signed_in

FILLER = [f"Paragraph {n} is about flour and the morning shift." for n in range(300)]


def test_a_pack_that_fits_is_read_whole_whatever_the_question(add, venture):
    assert pack_for(venture, "Rent?", tokens=500) == Pack()
    add("plan.md", "Rent is high.\n\nFlour is cheap.")
    text = "## plan.md\n[line 1] Rent is high.\n[line 3] Flour is cheap."
    whole = Pack(whole=text, excerpts=list(passages_of(venture)))
    assert pack_for(venture, "Rent?", tokens=500) == pack_for(venture, "Hi", tokens=500) == whole


def test_a_larger_pack_gives_the_passages_that_match(add, venture, chairman):
    add("plan.md", "\n\n".join([*FILLER, "The lease runs five years.", "Аренда стоит дорого."]))
    other = ventures.create_venture(by=Actor(chairman.user), name="Other")
    add("other.md", "Leases, leases and more leases.", venture=other)
    for question, first in (
        ("What of the flour, and the leases?", "[plan.md, line 601] The lease runs"),
        ("Что с АРЕНДОЙ?", "[plan.md, line 603] Аренда"),
        ("Hello there", "[plan.md, line 1] Paragraph 0"),
    ):
        pack = pack_for(venture, question, tokens=120)
        assert pack.passages.startswith(first)
        assert estimate_tokens(pack.passages) <= 120
        assert not pack.whole
        assert "other.md" not in pack.passages


def test_a_search_ranks_across_documents_and_forgets_a_removed_one(add, venture, chairman):
    add("a.md", "Flour and salt.\n\nThe rental is high, and the flour is dear.")
    second = add("b.md", "Salt.\n\nIt costs 9000.\n\nRent, rent.")

    def found(question):
        return [each.source for each in matching_passages(venture, question, tokens=500)]

    assert found("rent") == ["b.md, line 5", "a.md, line 3"]
    assert found("cost") == found("9000") == ["b.md, line 3"]
    assert found("900") == found("the") == []
    remove_document(document_id=second.pk, by=Actor(chairman.user))
    assert found("rent") == ["a.md, line 3"]


def test_a_passage_names_its_source_and_its_link_opens_at_it(add, venture, teammate):
    add("plan.md", "\n\n".join(FILLER), by=teammate)
    last = list(passages_of(venture))[-1]
    assert (last.source, last.uploader) == ("plan.md, line 599", "tess")
    page = signed_in(teammate).get(last.link).text
    assert 'id="passage-300"' in page
    assert 'id="passage-1"' not in page


def test_the_same_file_or_name_is_not_added_twice(add):
    add("plan.md", "One.")
    with pytest.raises(Conflict, match="already in the board pack, as “plan"):
        add("copy.md", "One.")
    with pytest.raises(Conflict, match="has that name"):
        add("plan.md", "Two.")


def test_only_the_ventures_people_reach_an_upload(
    add, api, venture, chairman, teammate, stranger, auditor, client
):
    document = add("../Πλάνο <b>.md", "<script>alert(1)</script>")
    path = f"/documents/{document.pk}"
    for user in (chairman.user, teammate):
        for got in (signed_in(user).get(f"{path}/file/"), api(user).get(f"{path}/file")):
            assert got.content == b"<script>alert(1)</script>"
            assert got["Content-Disposition"].startswith("attachment; filename*=utf-8''%CE%A0")
        assert "<script>alert" not in signed_in(user).get(f"{path}/").text
    venture.teammates.remove(teammate)
    for user in (stranger.user, auditor, teammate):
        for page in (f"{path}/", f"{path}/file/", f"/ventures/{venture.pk}/pack/"):
            assert signed_in(user).get(page).status_code == 404
        for route in (
            path,
            f"{path}/file",
            f"{path}/passages",
            f"/ventures/{venture.pk}/documents",
        ):
            assert api(user).get(route).status_code == 404
    assert client.get(f"{path}/file/").status_code == 302


def test_the_chairman_or_the_uploader_removes_a_document_and_its_file(
    add, api, chairman, teammate, django_capture_on_commit_callbacks
):
    theirs, own = add("a.md", "One."), add("b.md", "Two.", by=teammate)
    assert api(teammate).delete(f"/documents/{theirs.pk}").status_code == 403
    with django_capture_on_commit_callbacks(execute=True):
        assert api(teammate).delete(f"/documents/{own.pk}").status_code == 200
    assert (Path(theirs.file.path).exists(), Path(own.file.path).exists()) == (True, False)


def test_the_page_adds_the_good_files_and_names_the_bad(venture, chairman):
    files = [SimpleUploadedFile("a.md", b"Rent is high."), SimpleUploadedFile("b.pdf", b"No.")]
    client, path = signed_in(chairman.user), f"/ventures/{venture.pk}/pack/"
    page = client.post(path, {"file": files}, follow=True).text
    assert "The board has “a.md”" in page
    assert "“b.pdf” was not added" in page
    assert "a.md, line 1" in client.get(path, {"q": "rent\x00"}).text


def test_the_api_uploads_and_searches(api, venture, chairman):
    def upload(scope):
        body = {"file": SimpleUploadedFile("a.csv", b"Item,Cost\nRent,9000")}
        return api(chairman.user, scope).post(f"{path}/documents", body, MULTIPART_CONTENT)

    path = f"/ventures/{venture.pk}"
    assert upload("read").status_code == 403
    added = upload("full")
    assert (added.status_code, added.json()["uploader"]) == (201, "ada")
    [match] = api(chairman.user).get(f"{path}/passages?q=rent").json()["items"]
    assert (match["place"], match["text"]) == ("row 2", "Item: Rent | Cost: 9000")


SOUGHT = {
    "camion": "El camión llega el lunes.",
    "LODZ": "Sklep w Łodzi.",
    "μισθος": "Ο μισθός είναι καλός.",
    "إيجار": "ارتفع الإيجار هذا العام.",
    "بالمخزن": "لدينا مخزن كبير.",
    "שכירות": "והשכירות עלתה השנה.",
    "임대료는": "월임대료가 올랐다.",
    "家賃はいくら": "毎月の家賃が高い。",
    "工资": "员工的工资很高。",
    "किराया": "दुकान का किराया बढ़ा।",
    "hus": "Huset är gammalt.",
    "hyran": "Vår hyra stiger.",
    "entrepot": "L'entrepôt est plein.",
    "flow": "Our cash-flow is thin.",
    "7500": "It costs $7,500¹.",
}


def test_a_word_is_found_whatever_accents_and_particles_it_has(add, venture):
    add("many.md", "\n\n".join(["资金和工作，工厂的资产。", *SOUGHT.values()]))
    best = {word: matching_passages(venture, word, tokens=500)[:1] for word in SOUGHT}
    assert {word: found and found[0].text for word, found in best.items()} == SOUGHT


def test_an_index_has_few_rows_however_many_words_differ(add):
    add("words.txt", " ".join(map("".join, product(ascii_lowercase, repeat=3))))
    assert IndexEntry.objects.count() <= 2048


def test_documents_that_the_first_release_indexed_are_indexed_again(add, venture):
    document = add("old.md", "Flour.\n\nEl camión llega.")
    IndexEntry.objects.all().delete()
    IndexEntry.objects.create(document=document, head="cami", stems={"camió": [2]})
    Wording.objects.update(folded=" flour el camión llega ")
    [path] = Path("board/migrations").glob("*_index_documents_again.py")
    import_module(f"board.migrations.{path.stem}").index_again(apps, connection.schema_editor())
    assert [found.number for found in matching_passages(venture, "camion", tokens=99)] == [2]
    assert Wording.objects.get().folded == " flour el camion llega "


def test_a_document_is_read_again_in_the_encoding_that_is_named(api, venture, chairman, teammate):
    body = {"file": SimpleUploadedFile("a.txt", "Аренда".encode("cp1251"))}
    program = api(chairman.user)
    path = f"/ventures/{venture.pk}/documents?encoding=cp1252"
    added = program.post(path, body, MULTIPART_CONTENT).json()
    assert "(Windows-1252), which gives “Àðåíäà”" in added["warning"]
    path = f"/documents/{added['id']}"
    assert api(teammate).post(f"{path}/reading?encoding=cp1251").status_code == 403
    assert program.post(f"{path}/reading?encoding=utf-8").status_code == 422
    page = signed_in(chairman.user).post(f"{path}/read/", {"encoding": "cp1251"}, follow=True)
    assert "which gives “Аренда”" in page.text
    assert [found.text for found in matching_passages(venture, "аренда", tokens=99)] == ["Аренда"]
