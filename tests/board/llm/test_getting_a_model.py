"""Which embedded model is chosen, and what is said while it is fetched."""

import pytest

from board.llm.errors import ModelError
from board.llm.local import catalogue
from board.llm.local.adapter import LocalModel
from board.llm.local.catalogue import CONVERTED, LARGE, READY, SPARE, TINY, Machine
from board.llm.local.progress import EngineProgress
from tests.support.talk import run


@pytest.mark.parametrize(
    ("machine", "names"),
    [
        (Machine(cores=8, memory_gb=16, disk_gb=100), (LARGE, READY, CONVERTED)),
        (Machine(cores=2, memory_gb=16, disk_gb=100), (READY, CONVERTED)),
        (Machine(cores=8, memory_gb=4, disk_gb=100), (READY, CONVERTED)),
        (Machine(cores=2, memory_gb=16, disk_gb=5), (READY, SPARE, TINY)),
        (Machine(cores=2, memory_gb=2, disk_gb=100), (SPARE, TINY)),
        (Machine(cores=2, memory_gb=16, disk_gb=1), (TINY,)),
    ],
)
def test_a_tiny_model_is_a_default_only_where_memory_or_disk_are_short(tmp_path, machine, names):
    assert catalogue.default_names(tmp_path, machine) == names


def hold(name, store):
    (store / "held.gguf").write_bytes(b"GGUF")
    catalogue.note_for(name, store).write_text(str(store / "held.gguf"))


def test_a_converted_model_is_used_again_though_it_has_filled_the_disk(tmp_path):
    hold(CONVERTED, tmp_path)

    assert catalogue.default_names(tmp_path, Machine(8, 16, disk_gb=0.5)) == (CONVERTED,)


def test_the_model_of_an_earlier_release_stands_in_last(tmp_path):
    hold(SPARE, tmp_path)

    assert catalogue.default_names(tmp_path, Machine(2, 16, 100)) == (READY, CONVERTED, SPARE)


def test_progress_says_the_size_first_then_the_time_left_and_never_goes_back():
    def downloaded(megabytes):
        return EngineProgress("downloading", "m", megabytes * 10**6, 6 * 10**9, megabytes / 7500)

    reports = [
        (0, downloaded(0)),
        (60, downloaded(1500)),
        (61, downloaded(0)),  # The file was started again.
        (240, EngineProgress("converting", "m", share=0.8)),
        (270, EngineProgress("converting", "m", share=0.95)),
        (280, EngineProgress("loading", "m")),
    ]
    progress = EngineProgress("looking for", "m")
    shown = []
    for now, report in reports:
        progress = progress.followed_by(report, now)
        shown.append((progress.percent, progress.activity))

    assert shown == [
        (0, "Downloading m: 0 of 6,000 MB"),
        (20, "Downloading m: 1,500 of 6,000 MB, about 4 min left"),
        (20, "Downloading m: 1,500 of 6,000 MB, about 4 min left"),
        (80, "Converting m"),
        (95, "Converting m: under a minute left"),
        (100, "Loading m"),
    ]


def test_a_missing_libgomp_is_named_before_anything_is_downloaded(tmp_path, monkeypatch):
    missing = "libgomp.so.1: cannot open shared object file: No such file or directory"
    (tmp_path / "xllamacpp.py").write_text(f"raise ImportError({missing!r})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    model = LocalModel(name=TINY, store=tmp_path / "models", context_tokens=0)

    with pytest.raises(ModelError, match="Install libgomp1"):
        run(model.ready(lambda _: None))

    assert not (tmp_path / "models").exists()
