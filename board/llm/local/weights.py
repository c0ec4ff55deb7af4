"""Turns a hub name, a folder or a file into a GGUF file on this machine."""

import hashlib
import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from tqdm import tqdm

from board.llm.local.convert import check_convertible, convert

#: Called with a stage, and for a download with the bytes `done` and their `total`.
Report = Callable[..., None]

_QUANTISATIONS = ("q4_k_m", "q5_k_m", "q8_0", "q4_0")
_DESCRIPTIONS = ("config.json", "tokenizer.json", "tokenizer_config.json")


def find_weights(name: str, store: Path, report: Report) -> Path:
    """`store` keeps conversions and where downloads went, so the next start needs no network."""
    store.mkdir(exist_ok=True)
    path = Path(name).expanduser()
    if path.is_file():
        return path
    if path.is_dir():
        return _from_folder(path, store, report)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:\w+)?", name) or name.endswith(".gguf"):
        raise ValueError("it is not a file, a folder, or a hub name such as Qwen/Qwen3-4B-GGUF")
    note = store / f"{_label(name)}.path"
    if not (note.exists() and Path(note.read_text()).exists()):
        note.write_text(str(_from_hub(name, store, report)))
    return Path(note.read_text())


def _from_folder(folder: Path, store: Path, report: Report) -> Path:
    if ready := _best_gguf(sorted(file.name for file in folder.iterdir())):
        return folder / ready
    sources = sorted(folder.glob("*.safetensors"))
    if not sources:
        raise ValueError("the folder holds no .gguf or .safetensors file")
    target = store / f"{_label(f'{folder.resolve()} {sources[0].stat().st_mtime_ns}')}.gguf"
    if not target.exists():
        report("converting")
        convert({file.name: file for file in folder.iterdir()}, target, lambda _: None)
    return target


def _from_hub(name: str, store: Path, report: Report) -> Path:
    repository, _, quantisation = name.partition(":")
    files = hub.list_repo_files(repository)
    if ready := _best_gguf([file for file in files if quantisation.lower() in file.lower()]):
        return _download(repository, ready, report)
    weights = [file for file in files if re.fullmatch(r"[^/]+\.safetensors", file)]
    if quantisation or not weights:
        raise ValueError(f"the hub has no {quantisation or 'GGUF or safetensors'} file for it")
    config, *_ = [Path(hub.hf_hub_download(repository, file)) for file in _DESCRIPTIONS]
    check_convertible(config)
    for file in weights:
        _download(repository, file, report)
    return _from_folder(config.parent, store, report)


def _best_gguf(files: list[str]) -> str | None:
    whole = [file for file in files if file.endswith(".gguf") and "mmproj" not in file]
    preferred = (file for kind in _QUANTISATIONS for file in whole if kind in file.lower())
    return next(preferred, whole[0] if whole else None)


def _download(repository: str, file: str, report: Report) -> Path:
    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False, mininterval=0.25)
            super().__init__(*args, **options)

        def display(self, *args: Any, **options: Any) -> None:
            report("downloading", done=int(self.n), total=int(self.total or 0))

    return Path(hub.hf_hub_download(repository, file, tqdm_class=ReportingBar))


def _label(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:16]
