"""A small disk of the drill's own, which can really be filled. Mounting it needs root."""

import errno
import os
import shutil
import subprocess
from pathlib import Path
from typing import Self

MEGABYTES = 256


class SmallDisk:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._filler = folder / "filler"

    def __enter__(self) -> Self:
        self.folder.mkdir()
        options = f"size={MEGABYTES}m,mode=711"
        subprocess.run(["mount", "-t", "tmpfs", "-o", options, "drill", self.folder], check=True)
        return self

    def __exit__(self, *error: object) -> None:
        # Lazily, so that a process which is slow to die cannot keep it mounted.
        subprocess.run(["umount", "--lazy", self.folder], check=True)

    def fill(self) -> None:
        """Take every free block. Calling it again takes any that were freed meanwhile."""
        if not self.folder.is_mount() or shutil.disk_usage(self.folder).total > MEGABYTES << 20:
            raise RuntimeError(f"{self.folder} is not the drill's own disk, so it is not filled.")
        with self._filler.open("ab") as filler:
            while free := shutil.disk_usage(self.folder).free:
                try:
                    os.posix_fallocate(filler.fileno(), self._filler.stat().st_size, free)
                except OSError as error:
                    if error.errno != errno.ENOSPC:  # The database took some of it first.
                        raise

    def free(self) -> None:
        self._filler.unlink()
