"""Small files of each kind, made by the libraries that people's tools resemble."""

import io

import docx
import openpyxl
import pptx
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

SCAN = object()


def saved(thing):
    thing.save(file := io.BytesIO())
    return file.getvalue()


def pdf(*pages, **options):
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        if page is SCAN:
            canvas.drawImage(ImageReader(Image.new("L", (40, 40))), 0, 0)
        else:
            for row, line in enumerate(page.splitlines()):
                canvas.drawString(40, 800 - 14 * row, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def word(*paragraphs, table=()):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    if table:
        for cell, text in zip(document.add_table(1, len(table)).rows[0].cells, table, strict=True):
            cell.text = text
    return saved(document)


def deck(title, notes, sales):
    slides = pptx.Presentation()
    slide = slides.slides.add_slide(slides.slide_layouts[5])
    slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = title, notes
    data = CategoryChartData()
    data.categories = list(sales)
    data.add_series("Sales", list(sales.values()))
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9000, 9000, data)
    return saved(slides)


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    for row in rows:
        book.active.append(row)
    return saved(book)
