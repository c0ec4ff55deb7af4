"""The board gets what a person sees on opening the file, or the person is told what it lacks."""

import io

import docx
import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.comments import Comment
from PIL import Image
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part as SlidePart
from pptx.opc.packuri import PackURI as SlideURI
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from board.documents.reading.document import read
from preferences.sheets.office import usual_package
from tests.board.documents.files import saved, word, workbook
from tests.preferences.sheets.files import as_xlsx

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def seen(file, kind):
    reading = read(file if isinstance(file, bytes) else saved(file), kind)
    return [text for _, text in reading.passages], reading.warning


def test_word_keeps_raised_marks_apart_and_drops_what_is_struck_or_hidden():
    document = docx.Document()
    document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER).font.hidden = True
    line = document.add_paragraph("Flour is ")
    line.add_run("$40").font.strike = True
    line.add_run("$35")
    line.add_run("2").font.superscript = True
    line.add_run(" or $5")
    line.add_run("m").font.superscript = True
    line.add_run(" Ask for less.", "Aside")
    assert seen(document, "docx") == (
        ["Flour is $35² or $5^(m)"],
        "Left out: 1 struck-out phrase; 1 hidden phrase.",
    )


def test_word_numbers_its_clauses_at_every_level():
    document = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (style, text) in enumerate([("upperRoman", "%1."), ("lowerLetter", "%1(%2)")])
    )
    for xml in (
        f'<w:abstractNum {nsdecls("w")} w:abstractNumId="70">{levels}</w:abstractNum>',
        f'<w:num {nsdecls("w")} w:numId="70"><w:abstractNumId w:val="70"/></w:num>',
    ):
        document.part.numbering_part.element.append(parse_xml(xml))
    for depth in (0, 1, 1, 0, 1):
        numbered = document.add_paragraph("x")._p.get_or_add_pPr().get_or_add_numPr()
        numbered.get_or_add_ilvl().val = depth
        numbered.get_or_add_numId().val = 70
    document.add_paragraph("y", "List Number")
    assert seen(document, "docx")[0] == ["I. x", "I(a) x", "I(b) x", "II. x", "II(a) x", "1. y"]


def test_word_gives_merged_cells_notes_and_headers_and_names_the_rest():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "All in thousands"
    line = document.add_paragraph("Rent is 9")
    line._p.append(parse_xml(f'<w:r {nsdecls("w")}><w:footnoteReference w:id="7"/></w:r>'))
    note = '<w:footnote w:id="7"><w:p><w:r><w:t>Before tax.</w:t></w:r></w:p></w:footnote>'
    xml = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>".encode()
    notes = Part(PackURI("/word/footnotes.xml"), "application/xml", xml, document.part.package)
    document.part.relate_to(notes, f"{LINKS}/footnotes")
    document.add_comment(line.runs[0], "Too high")
    Image.new("L", (4, 4)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Shop"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Shut"
    table.cell(1, 1).text = "4"
    table.cell(1, 2).text = "5"
    assert seen(document, "docx") == (
        ["Rent is 9¹", "Shop | Shut |", "Shop | 4 | 5", "Before tax.", "All in thousands"],
        "Left out: 1 picture; 1 comment.",
    )


@pytest.mark.parametrize(("kind", "make"), [("docx", word), ("xlsx", lambda it: workbook([it]))])
def test_the_strict_format_is_read(kind, make):
    def strict(xml):
        for family in (b"officeDocument", b"wordprocessingml", b"spreadsheetml"):
            usual = b"schemas.openxmlformats.org/%s/2006" % family
            xml = xml.replace(usual, b"purl.oclc.org/ooxml/" + family)
        return xml

    assert seen(usual_package(make("Flour"), strict).getvalue(), kind) == (["Flour"], "")


def test_a_pdf_keeps_raised_marks_apart_and_drops_what_is_struck():
    lines = [
        "Flour is $3,500<super>1</super> a month, up 12<super>23</super> percent.",
        "Salt is <strike>$40</strike> $35, and <u>$20</u> by the sack.",
        "H<sub>2</sub>O",
    ]
    style = getSampleStyleSheet()["Normal"]
    SimpleDocTemplate(file := io.BytesIO()).build([Paragraph(line, style) for line in lines])
    assert seen(file.getvalue(), "pdf") == (
        ["Flour is $3,500¹ a month, up 12²³ percent.\nSalt is $35, and $20 by the sack.\nH2O"],
        "Left out: 1 struck-out phrase (page 1).",
    )


@pytest.mark.parametrize("align", ["LEFT", "RIGHT"])
def test_a_pdfs_empty_cells_keep_the_others_in_their_columns(align):
    rows = [["", "Jan", "Feb", "Mar"], ["Shop rent", 900, 900, 950], ["A van", "", "", "18,000"]]
    table = Table(rows, colWidths=90, style=[("ALIGN", (1, 0), (-1, -1), align)])
    under = Paragraph("All in dollars.  Tax is  extra.", getSampleStyleSheet()["Normal"])
    SimpleDocTemplate(file := io.BytesIO()).build([table, under])

    assert seen(file.getvalue(), "pdf")[0][0].splitlines() == [
        "| Jan | Feb | Mar",
        "Shop rent | 900 | 900 | 950",
        "A van | | | 18,000",
        "All in dollars. Tax is extra.",
    ]


def test_a_pdfs_form_fields_stand_beside_their_labels():
    canvas = Canvas(file := io.BytesIO())
    for height, label in ((700, "Loan:"), (660, "Term:"), (620, "Secured")):
        canvas.drawString(70, height, label)
    canvas.acroForm.textfield(name="b", value="5 years", x=150, y=655, height=20)
    canvas.acroForm.textfield(name="a", value="$20,000", x=150, y=695, height=20)
    canvas.acroForm.checkbox(name="c", checked=True, x=50, y=616, size=14)
    canvas.acroForm.textfield(name="Remark", value="None", x=70, y=300)
    canvas.save()
    assert seen(file.getvalue(), "pdf")[0] == [
        "Loan: $20,000\nTerm: 5 years\n☒ Secured\nRemark: None"
    ]


def blank_slide(deck):
    return deck.slides.add_slide(deck.slide_layouts[6])


@pytest.mark.parametrize("in_columns", [True, False])
def test_a_slide_is_read_as_it_is_laid_out_and_not_as_it_was_made(in_columns):
    deck = pptx.Presentation()
    shapes = blank_slide(deck).shapes
    for line, texts in enumerate([("Sales", "Costs"), ("$90k", "$40k")]):
        for card, text in enumerate(texts):
            far, near = 1000 + card * 3000, 1000 + line * 600
            shapes.add_textbox(*((far, near) if in_columns else (near, far)), 500, 500).text = text
    shapes.add_textbox(0, 0, 9000, 500).text = "The year"
    shapes.add_textbox(deck.slide_width + 9, 0, 500, 500).text = "Was $70k"

    assert seen(deck, "pptx") == (
        ["The year\nSales\n$90k\nCosts\n$40k"],
        "Left out: 1 off-slide shape (slide 1).",
    )


def test_a_chart_has_its_titles_levels_and_formats():
    deck = pptx.Presentation()
    data = CategoryChartData(number_format="0%")
    for year in ("2027", "2028"):
        category = data.add_category(year)
        for half in ("H1", "H2"):
            category.add_sub_category(half)
    data.add_series("Margin", [0.1, 0.2, None, 0.4])
    shapes = blank_slide(deck).shapes
    chart = shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 900, 900, data).chart
    chart.chart_title.text_frame.text = "Forecast"
    chart.value_axis.axis_title.text_frame.text = "Of sales"
    scatter = XyChartData()
    scatter.add_series("Demand").add_data_point(4, 900)
    shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, 0, 0, 900, 900, scatter)
    assert seen(deck, "pptx")[0][0].splitlines() == [
        "Chart: Forecast",
        "Axis: Of sales",
        "Margin. 2027 H1: 10%; 2027 H2: 20%; 2028 H2: 40%",
        "Demand. 4: 900",
    ]


def test_smartart_is_read_in_its_order_and_a_hidden_slide_is_not():
    deck = pptx.Presentation()
    slide = blank_slide(deck)
    boxes = "".join(
        f'<pt modelId="{text}"><t><p><r><t>{text}</t></r></p></t></pt>' for text in ("Bake", "Mix")
    )
    model = (
        f'<model><ptLst><pt modelId="0" type="doc"/>{boxes}</ptLst><cxnLst>'
        '<cxn srcId="0" destId="Bake" srcOrd="1"/><cxn srcId="0" destId="Mix" srcOrd="0"/>'
        "</cxnLst></model>"
    )
    part = SlidePart(
        SlideURI("/ppt/steps.xml"), "application/xml", deck.part.package, model.encode()
    )
    link = slide.part.relate_to(part, f"{LINKS}/diagramData")
    slide.shapes.element.append(parse_xml(f'<relIds xmlns:r="{LINKS}" r:dm="{link}"/>'))
    hidden = blank_slide(deck)
    hidden.shapes.add_textbox(0, 0, 900, 900).text = "The old price"
    hidden.element.set("show", "0")
    assert seen(deck, "pptx") == (["Mix\nBake"], "Left out: 1 hidden slide (slide 2).")


def test_a_workbook_gives_numbers_as_shown_and_names_what_it_hides():
    book = openpyxl.Workbook()
    sheet = book.active
    for row in (["Item", "Old", "Now"], ["Margin", 1, 1 / 3], ["Loss", 2, -1234.567], ["x", 3, 3]):
        sheet.append(row)
    sheet["C2"].number_format = "0%"
    sheet["C3"].number_format = '"$"#,##0.00;("$"#,##0.00)'
    sheet["C3"].comment = Comment("Check", "Ada")
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[4].hidden = True
    book.create_sheet("Workings").sheet_state = "hidden"
    assert seen(book, "xlsx") == (
        ["Item | Now", "Margin | 33%", "Loss | ($1,234.57)"],
        "Left out: 1 comment (Sheet); 1 hidden sheet (Workings). "
        "Hidden rows or columns were left out of: Sheet.",
    )


FIRST = [["Item", "Price", "Units"], ["Bun", 2, 90]]


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([[], ["Job", "Pay"], ["Cook", 300]], "Job: Cook | Pay: 300"),
        ([[], ["Staff"], ["Job", "Pay", "Days"], ["Cook", 3, 5]], "Job: Cook | Pay: 3 | Days: 5"),
        ([["Job", "Wage", "Days"], ["Cook", 3, 5]], "Job: Cook | Wage: 3 | Days: 5"),
        ([[], ["Job", "Name"], ["Cook", "Bo"]], "Cook | Bo"),
        ([[], ["Total", 2, 90]], "Item: Total | Price: 2 | Units: 90"),
        ([["Tea", "n/a", "n/a"], ["Pie", 3, 5]], "Item: Pie | Price: 3 | Units: 5"),
    ],
)
def test_a_row_stands_under_its_own_tables_headings(rows, last):
    assert seen(workbook(*FIRST, *rows), "xlsx")[0][-1] == last


def test_headings_of_two_rows_are_joined():
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "D1:E1"):
            sheet.merge_cells(cells)

    rows = [["Item", 2027, None, 2028], [None, "Plan", "Real", "Plan", "Real"], ["Bun", 1, 2, 3, 4]]
    joined = "Item: Bun | 2027 Plan: 1 | 2027 Real: 2 | 2028 Plan: 3 | 2028 Real: 4"
    assert seen(as_xlsx(rows, merge), "xlsx")[0][-1] == joined
    assert seen(b"Item,2027,,2028,\n,Plan,Real,Plan,Real\nBun,1,2,3,4", "csv")[0][-1] == joined


@pytest.mark.parametrize(
    ("rows", "last"),
    [
        ([["Company", "Acme"], ["Owner", "Bo Lind"], ["Rent", 900]], "Rent | 900"),
        ([["Company", "Acme"], ["Margin", "40%"], ["Staff", 4], ["Rent", "$900"]], "Rent | $900"),
        ([["Company:", "Acme"], ["Rent:", 900]], "Rent: | 900"),
        ([["Month", "Rent"], ["May", "n/a"], ["June", "$900"]], "Month: June | Rent: $900"),
        ([["Month", "Rent"], ["May", "($1.2k)"], ["June", "$900"]], "Month: June | Rent: $900"),
        ([["Job", "Name"], ["Cook", "Bo"], ["Clerk", "Al"]], "Job: Clerk | Name: Al"),
    ],
)
def test_a_list_of_names_and_values_has_no_headings(rows, last):
    assert seen(workbook(*rows), "xlsx")[0][-1] == last


def test_a_table_beside_another_keeps_its_own_headings():
    rows = [["Item", "Price", None, "Job", "Pay"], ["Bun", 2, None, "Cook", 300]]
    assert seen(workbook(*rows), "xlsx")[0][-1] == "Item: Bun | Price: 2 | Job: Cook | Pay: 300"
