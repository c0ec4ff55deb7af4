"""The embedded models on offer, and which suit this machine."""

import hashlib
import os
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

LARGE = "Qwen/Qwen3-4B-GGUF"
READY = "ggml-org/SmolLM3-3B-GGUF"
CONVERTED = "HuggingFaceTB/SmolLM3-3B"
SPARE = "HuggingFaceTB/SmolLM2-360M-Instruct"
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
#: A default of an earlier release, which an installation may still hold.
_EARLIER = "Qwen/Qwen3-1.7B-GGUF"


@dataclass(frozen=True)
class Machine:
    cores: int
    memory_gb: float
    disk_gb: float


@dataclass(frozen=True)
class _Offer:
    download: str
    #: The disk is the most that it takes at once, with the files that it is converted from.
    needs: Machine


_OFFERS = {
    LARGE: _Offer("2.5 GB", Machine(cores=4, memory_gb=7.5, disk_gb=3)),
    READY: _Offer("1.9 GB", Machine(cores=1, memory_gb=3.5, disk_gb=2.5)),
    CONVERTED: _Offer("6.2 GB", Machine(cores=1, memory_gb=3.5, disk_gb=8.5)),
    SPARE: _Offer("720 MB", Machine(cores=1, memory_gb=1.5, disk_gb=1.3)),
    TINY: _Offer("270 MB", Machine(cores=1, memory_gb=0, disk_gb=0)),
}
DOWNLOAD_SIZES = {name: offer.download for name, offer in _OFFERS.items()}


def default_names(store: Path, machine: Machine | None = None) -> tuple[str, ...]:
    """Best first. The later ones stand in when the earlier cannot be had.

    A tiny model is downloaded only if memory or disk rule out SmolLM3, and never because a
    connection dropped: its advice is noise.
    """
    machine = machine or this_machine(store)

    def suits(name: str) -> bool:
        needs = _OFFERS[name].needs
        has_room = machine.disk_gb >= needs.disk_gb or bool(weights_at_hand(name, store))
        return has_room and machine.cores >= needs.cores and machine.memory_gb >= needs.memory_gb

    wanted = [name for name in (LARGE, READY, CONVERTED) if suits(name)]
    if held := [name for name in wanted if weights_at_hand(name, store)]:
        return (held[0],)
    if not suits(CONVERTED):
        return (*wanted, *filter(suits, (SPARE, TINY)))
    # With no connection, an installation goes on with what it has.
    return (*wanted, *(name for name in (_EARLIER, SPARE, TINY) if weights_at_hand(name, store)))


def label_of(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:16]


def note_for(name: str, store: Path) -> Path:
    """Says where a hub name's GGUF file is, so that the next start needs no network."""
    return store / f"{label_of(name)}.path"


def weights_at_hand(name: str, store: Path) -> Path | None:
    """The GGUF file, if nothing is left to download or convert."""
    note = note_for(name, store)
    file = Path(note.read_text() if note.exists() else name)
    return file if file.is_file() else None


def this_machine(store: Path) -> Machine:
    existing = next(folder for folder in (store, *store.absolute().parents) if folder.exists())
    return Machine(cores(), _memory() / 1e9, shutil.disk_usage(existing).free / 1e9)


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _memory() -> float:
    if sys.platform == "win32":  # It has no sysconf, so there the cores and the disk decide.
        return float("inf")
    fitted = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    container = Path("/sys/fs/cgroup/memory.max")
    allowed = container.read_text().strip() if container.exists() else ""
    return min(fitted, int(allowed)) if allowed.isdecimal() else fitted


def is_tiny(name: str) -> bool:
    """Whether the name states a size under a billion parameters, as in "135M" or "0.6B"."""
    return bool(re.search(r"(?<![\d.a-z])(\d{2,3}m|0\.\db)(?![a-z])", name, re.IGNORECASE))
