import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from preferences.base import capped
from tests.support.people import signed_in


@pytest.mark.parametrize("field", ["file", "since"])
def test_an_uploaded_export_is_read_in_the_capped_child(auditor, api, monkeypatch, field):
    def form():
        return {field: SimpleUploadedFile("ledger.jsonl", b"{}")}

    monkeypatch.setattr(capped, "SECONDS", 0)

    assert "over 0 seconds" in api(auditor).post("/audit/verify", form(), MULTIPART_CONTENT).text
    assert "over 0 seconds" in signed_in(auditor).post("/audit/verify/", form()).text
