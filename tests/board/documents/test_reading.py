import errno
import io
import zipfile

import docx
import pytest
from django.core.files.base import ContentFile
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from reportlab.lib.pdfencrypt import StandardEncryption

from board.documents.reading.document import read
from board.models.documents import Document
from preferences.base import capped
from preferences.errors import Refused, TooLarge
from tests.board.documents.files import SCAN, deck, pdf, saved, word, workbook

LONG = "A page with enough words on it that nobody could take it for a scan."


def zipped(name, size):
    file = io.BytesIO()
    archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open(name, "w") as part:
        for _ in range(size):
            part.write(bytes(1024**2))
    return file.getvalue()


GOOD = {
    "plan.pdf": (lambda: pdf("One.", "", "Three."), [("page 1", "One."), ("page 3", "Three.")]),
    "plan.DOCX": (
        lambda: word("Ψωμί", "", "Хлеб", table=("Rent", "9,000")),
        [("paragraph 1", "Ψωμί"), ("paragraph 2", "Хлеб"), ("table 1, row 1", "Rent | 9,000")],
    ),
    "deck.pptx": (
        lambda: deck("Growth", "Say it slowly.", {"May": 12000, "June": 1.5}),
        [("slide 1", "Growth\nSales. May: 12000; June: 1.5"), ("slide 1, notes", "Say it slowly.")],
    ),
    "costs.xlsx": (
        lambda: workbook(["Forecast"], [], ["Item", 2027, 2028], ["Rent", 9000, 0]),
        [
            ("Costs, row 1", "Forecast"),
            ("Costs, row 3", "Item | 2027 | 2028"),
            ("Costs, row 4", "Item: Rent | 2027: 9000 | 2028: 0"),
        ],
    ),
    "costs.csv": (
        lambda: "Café;9.000 €\r\nFour;12,5\r\n".encode("cp1252"),
        [("row 1", "Café | 9.000 €"), ("row 2", "Four | 12,5")],
    ),
    "notes.md": (
        lambda: "# Plan\r\n\r\nOne\r\ntwo\x07".encode("utf-16"),
        [("line 1", "# Plan"), ("line 3", "One\ntwo")],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GOOD)
def test_each_kind_is_read_with_its_places(add, name):
    make, expected = GOOD[name]
    assert list(add(name, make()).passages.values_list("place", "text")) == expected


BAD = {
    "cut.pdf": (lambda: pdf(LONG)[:400], "It is damaged"),
    "cut.docx": (lambda: word(LONG)[:2000], "It is damaged"),
    "locked.pdf": (lambda: pdf(LONG, encrypt="secret"), "It is encrypted"),
    "locked.xlsx": (
        lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
        "It is encrypted",
    ),
    "scan.pdf": (lambda: pdf(SCAN, SCAN), "It is a scan"),
    "long.pdf": (lambda: pdf(*["x"] * 1001), "at most 1,000 pages"),
    "big.txt": (lambda: bytes(25 * 1024**2 + 1), "at most 25 MB"),
    "packed.docx": (lambda: zipped("word/document.xml", 251), "250 MB unpacked"),
    "rows.csv": (lambda: b"a,b\n" * 50_002, "50,000 rows"),
    "word.pdf": (lambda: word(LONG), "is a Word document. Rename it to .docx"),
    "pdf.txt": (lambda: pdf(LONG), "is a PDF. Rename it to .pdf"),
    "text.xlsx": (lambda: b"a,b", "named as an Excel workbook but is not one"),
    "photo.pdf": (lambda: b"\x89PNG....", "is a picture"),
    "binary.txt": (lambda: b"ELF\x00\x01\x02 and so on", "not text"),
    "old.doc": (lambda: b"x", "Save it as .docx"),
    "run.exe": (lambda: b"x", "The board reads PDF"),
    "empty.md": (lambda: b"", "It is empty"),
    "blank.docx": (word, "holds no text"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_cause(add, name, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    make, cause = BAD[name]
    with pytest.raises((Refused, TooLarge), match=f"“{name}” was not added.*{cause}"):
        add(name, make())
    assert not Document.objects.exists()
    assert not list(tmp_path.rglob("*"))


def test_a_pdf_that_only_restricts_printing_is_read():
    locked = pdf(LONG, encrypt=StandardEncryption("", "owner", canPrint=0))
    assert read(locked, "pdf").passages == [("page 1", LONG)]


def test_what_could_not_be_read_is_named():
    assert read(pdf(LONG, SCAN), "pdf").warning.endswith("cannot read: 2.")
    assert "1 cell with" in read(workbook(["Rent", "=1+1"]), "xlsx").warning


def test_tracked_changes_are_read_as_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("Rent is ")._p
    for change, text in (("del", "<w:delText>5</w:delText>"), ("ins", "<w:t>9</w:t>")):
        paragraph.append(parse_xml(f"<w:{change} {nsdecls('w')}><w:r>{text}</w:r></w:{change}>"))
    assert read(saved(document), "docx").passages == [("paragraph 1", "Rent is 9")]


def test_a_long_paragraph_is_cut_between_words_and_loses_none():
    words = [f"word{n}" for n in range(2000)]
    texts = [text for _, text in read(" ".join(words).encode(), "txt").passages]
    assert " ".join(texts).split() == words
    assert max(map(len, texts)) < 1400


def test_the_child_is_held_to_its_memory(add, monkeypatch):
    monkeypatch.setattr(capped, "MEMORY", 150 * 1024**2)
    assert add("small.txt", "Small.").extent == "1 line"
    with pytest.raises(TooLarge, match="150 MB of memory"):
        add("large.txt", b"a\n\n" * 5_000_000)


def test_the_child_is_held_to_its_time(add, monkeypatch):
    monkeypatch.setattr(capped, "SECONDS", 0)
    with pytest.raises(TooLarge, match="took over 0 seconds"):
        add("small.txt", "Small.")


def test_a_file_that_is_half_written_is_not_left(add, monkeypatch, settings, tmp_path):
    def until_the_disk_is_full(self):
        yield b"Sm"
        raise OSError(errno.ENOSPC, "No space left on device")

    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(ContentFile, "chunks", until_the_disk_is_full)
    with pytest.raises(OSError, match="No space"):
        add("small.txt", "Small.")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize("shown", [True, False])
def test_a_first_page_header_is_read_only_while_it_is_switched_on(shown):
    document = docx.Document()
    document.add_paragraph("The offer")
    document.sections[0].first_page_header.paragraphs[0].text = "Draft"
    document.sections[0].different_first_page_header_footer = shown

    assert (("header", "Draft") in read(saved(document), "docx").passages) == shown
