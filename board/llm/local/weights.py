"""Turns a hub name, a folder or a file into a GGUF file on this machine."""

import io
import re
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from tqdm import tqdm

from board.llm.local.catalogue import label_of, note_for, weights_at_hand
from board.llm.local.convert import DESCRIPTIONS, TEMPLATE, check_convertible, convert

#: Called with a stage, the `share` of all the work that is done, and for a download with the
#: bytes `done` and their `total`.
Report = Callable[..., None]

_QUANTISATIONS = ("q4_k_m", "q5_k_m", "q8_0", "q4_0")
# Of the progress bar, when a download must then be converted.
_DOWNLOADS_SHARE = 0.8
_ABANDONED_SECONDS = 120


def find_weights(name: str, store: Path, report: Report) -> Path:
    """`store` keeps conversions and where downloads went, so the next start needs no network."""
    store.mkdir(exist_ok=True)
    path = Path(name).expanduser()
    if file := weights_at_hand(name, store) or (path if path.is_file() else None):
        return file
    if path.is_dir():
        return _from_folder(path, store, report)
    if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(:\w+)?", name) or name.endswith(".gguf"):
        raise ValueError("it is not a file, a folder, or a hub name such as Qwen/Qwen3-4B-GGUF")
    file = _from_hub(name, store, report)
    note_for(name, store).write_text(str(file.absolute()))
    return file


def _from_folder(folder: Path, store: Path, report: Report) -> Path:
    files = {file.name: file for file in sorted(folder.iterdir())}
    if ready := _best_gguf(list(files)):
        return files[ready]
    sources = sorted(folder.glob("*.safetensors"))
    if not sources:
        raise ValueError("the folder holds no .gguf or .safetensors file")
    target = store / f"{label_of(f'{folder.resolve()} {sources[0].stat().st_mtime_ns}')}.gguf"
    if not target.exists():
        _convert(files, target, report, after=0)
    return target


def _from_hub(name: str, store: Path, report: Report) -> Path:
    repository, _, quantisation = name.partition(":")
    listed = hub.list_repo_files(repository)
    if ready := _best_gguf([file for file in listed if quantisation.lower() in file.lower()]):
        return _download(repository, _sizes(repository, [ready]), None, report, until=1)[ready]
    weights = [file for file in listed if re.fullmatch(r"[^/]+\.safetensors", file)]
    if quantisation or not weights:
        raise ValueError(f"the hub has no {quantisation or 'GGUF or safetensors'} file for it")

    # The hub's cache is shared with other programs, so what is there is used and left. The rest
    # goes to a folder of Boardroom's own, which can be deleted whole.
    own = store / f"{label_of(name)}.download"
    described = [file for file in (*DESCRIPTIONS, TEMPLATE) if file in listed]
    cached = {file: hub.try_to_load_from_cache(repository, file) for file in described + weights}
    files = {file: Path(path) for file, path in cached.items() if isinstance(path, str)}
    if "config.json" not in files:
        files["config.json"] = Path(hub.hf_hub_download(repository, "config.json", cache_dir=own))
    check_convertible(files["config.json"])
    missing = _sizes(repository, [file for file in cached if file not in files])
    downloads_share = _DOWNLOADS_SHARE if missing else 0
    files |= _download(repository, missing, own, report, until=downloads_share)
    target = store / f"{label_of(name)}.gguf"
    _convert(files, target, report, after=downloads_share)
    if own.exists():
        shutil.rmtree(own)
    return target


def _convert(files: Mapping[str, Path], target: Path, report: Report, *, after: float) -> None:
    # Left by a conversion that was killed. One that is running writes to its file all the time.
    for draft in target.parent.glob("*.part"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink(missing_ok=True)
    report("converting", share=after)
    convert(files, target, lambda done: report("converting", share=after + done * (1 - after)))


def _best_gguf(files: list[str]) -> str | None:
    whole = [file for file in files if file.endswith(".gguf") and "mmproj" not in file]
    preferred = (file for kind in _QUANTISATIONS for file in whole if kind in file.lower())
    return next(preferred, whole[0] if whole else None)


def _sizes(repository: str, files: Sequence[str]) -> dict[str, int]:
    urls = {file: hub.hf_hub_url(repository, file) for file in files}
    return {file: hub.get_hf_file_metadata(url).size or 0 for file, url in urls.items()}


def _download(
    repository: str, sizes: Mapping[str, int], cache: Path | None, report: Report, *, until: float
) -> dict[str, Path]:
    """All the files count as one download, whose size is reported before the first byte."""
    total = sum(sizes.values())
    paths: dict[str, Path] = {}

    def tell(of_this_file: int) -> None:
        done = min(sum(sizes[file] for file in paths) + of_this_file, total)
        report("downloading", done=done, total=total, share=until * done / max(total, 1))

    class ReportingBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False, mininterval=0.25)
            super().__init__(*args, **options)

        def display(self, *args: Any, **options: Any) -> None:
            tell(int(self.n))

    for file in sizes:
        tell(0)
        path = hub.hf_hub_download(repository, file, cache_dir=cache, tqdm_class=ReportingBar)
        paths[file] = Path(path)
    return paths
