"""Input past each stated limit, sent to a real server whose memory is capped."""

import io
import json
import re
import resource
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import requests
from django.apps import apps
from websockets.exceptions import ConnectionClosed

from tests.board.documents.files import pdf, workbook
from tests.support.server import Server, shared_database
from tests.support.talk import Meeting, receive_until

MEGABYTE = 2**20
#: Less than the largest inputs here, so a server that held one of them would fail.
HEADROOM = 200 * MEGABYTE


def swollen(member):
    """A small workbook, one part of which unpacks to 300 MB."""
    with ZipFile(io.BytesIO(workbook(["key", "value"]))) as sound:
        parts = {name: sound.read(name) for name in sound.namelist() if name != member}
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in parts.items():
            zipped.writestr(name, content)
        with zipped.open(member, "w") as part:
            for _ in range(300):
                part.write(b" " * MEGABYTE)
    return file.getvalue()


def status_of(process, name):
    text = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{name}:\s+(\d+)", text)[1]) * 1024


def row_counts():
    return {model.__name__: model._base_manager.count() for model in apps.get_models()}


def test_each_limit_is_named_and_nothing_is_stored(
    transactional_db, claude, chairman, venture, stranger
):
    limits = {"BOARDROOM_EXCHANGES_PER_MINUTE": "1", "MALLOC_ARENA_MAX": "1"}
    with Server(shared_database() | claude.env | limits) as server:
        meeting = Meeting(server, chairman.user)
        meeting.send()
        with meeting.socket() as socket:
            receive_until(socket, "data-status")
            socket.send("x" * (128 * 1024 + 1))
            with pytest.raises(ConnectionClosed) as closed:
                receive_until(socket, "never")
        assert closed.value.rcvd is None or closed.value.rcvd.code == 1009
        cap = status_of(server.process, "VmData") + HEADROOM
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))
        other = Meeting(server, stranger.user)
        before = row_counts()

        def flood(kind):
            url, headers = f"{server.url}/api/v1/sessions", {"Content-Type": kind}
            return requests.post(url, iter([b"x" * MEGABYTE] * 300), headers=headers, timeout=60)

        def upload(path, name, content):
            return meeting.api("POST", path, files={"file": (name, content)})

        def prefer(value):
            return meeting.api("PUT", "/preferences/notes.long", {"value": value})

        pack, sheet = f"/ventures/{venture.pk}/documents", "/preference-import"
        bomb, rows = swollen("xl/worksheets/sheet1.xml"), b"key,value\n" + b"a,1\n" * 3_000_000
        refusals = [
            ("20,000 characters", other.post("x" * 20_001)),
            ("a minute", meeting.post("One more")),
            ("64 KB", prefer("x" * 65_537)),
            ("20 levels", prefer(json.loads("[" * 21 + "]" * 21))),
            ("1 MB", flood("application/json")),
            ("25 MB", flood("multipart/form-data; boundary=x")),
            ("25 MB", upload(pack, "big.txt", b"x" * (25 * MEGABYTE + 1))),
            ("25 MB", upload(sheet, "big.csv", b"x" * (25 * MEGABYTE + 1))),
            ("250 MB", upload(pack, "swollen.xlsx", bomb)),
            ("250 MB", upload(sheet, "swollen.xlsx", bomb)),
            ("1,000 pages", upload(pack, "long.pdf", pdf(*["x"] * 1001))),
            ("50,000 rows", upload(pack, "rows.csv", rows)),
            ("50,000 rows", upload(sheet, "rows.csv", rows)),
            ("50,000 rows", upload("/gate/evaluate-file", "rows.csv", rows)),
        ]

        for limit, reply in refusals:
            assert reply.status_code in (413, 422, 429), (limit, reply.text, server.output)
            assert limit in reply.json()["error"]
        assert row_counts() == before
        assert "Traceback" not in server.output
