from board.documents.reading.drawings import drawn_lines
from board.documents.reading.package import RELATED, Part
from board.documents.reading.parts import MOST_PAGES, LeftOut, Reading, counted, passages_at
from board.documents.reading.slide_order import in_reading_order
from preferences.errors import TooLarge


def read(data: bytes, encoding: str) -> Reading:
    deck = Part.main(data)
    links = deck.xml().findall("{*}sldIdLst/{*}sldId")
    if (count := len(links)) > MOST_PAGES:
        raise TooLarge(f"A deck can have at most {MOST_PAGES:,} slides; this has {count:,}.")
    size = deck.xml().find("{*}sldSz")
    passages: list[tuple[str, str]] = []
    left_out = LeftOut()
    for number, link in enumerate(links, 1):
        slide = deck.linked(link.get(f"{RELATED}id"))
        xml = slide.xml()
        left_out.place = place = f"slide {number}"
        if xml.get("show") in ("0", "false"):
            left_out.add("hidden slide")
            continue
        shapes = in_reading_order(xml.iterfind("{*}cSld/{*}spTree/*"), size, left_out)
        passages.extend(passages_at(place, "\n".join(drawn_lines(shapes, slide, left_out))))
        for comments in slide.all("comments"):
            left_out.add("comment", len(comments.xml()))
        for notes in slide.all("notesSlide"):
            for shape in notes.xml().iter("{*}sp"):
                if shape.find(".//{*}ph[@type='body']") is not None:
                    text = "\n".join(drawn_lines(shape, notes, left_out))
                    passages.extend(passages_at(f"{place}, notes", text))
    return Reading(passages, counted(count, "slide"), left_out.warning)
