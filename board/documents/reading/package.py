"""The XML parts of a Word, PowerPoint or Excel file, and how they point at each other."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from preferences.sheets.office import usual_package

RELATED = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_PARSER = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


def name_of(element: Any) -> str:
    """Its tag, without the namespace."""
    return str(element.tag).rpartition("}")[2]


class Part:
    def __init__(self, archive: zipfile.ZipFile, path: str) -> None:
        self._archive = archive
        self._path = path
        folder, name = posixpath.split(path)
        self._links: dict[str, tuple[str, str]] = {}
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) in archive.NameToInfo:
            for link in etree.fromstring(archive.read(listing), _PARSER):
                target = posixpath.normpath(posixpath.join("/", folder, link.get("Target")))
                self._links[link.get("Id")] = link.get("Type").rpartition("/")[2], target[1:]

    @classmethod
    def main(cls, data: bytes) -> "Part":
        return next(cls(zipfile.ZipFile(usual_package(data)), "").all("officeDocument"))

    def xml(self) -> Any:
        return etree.fromstring(self._archive.read(self._path), _PARSER)

    def linked(self, link_id: str) -> "Part":
        """Raises KeyError if the file lacks it."""
        return Part(self._archive, self._links[link_id][1])

    def all(self, *kinds: str) -> Iterator["Part"]:
        for kind, path in self._links.values():
            if kind in kinds and path in self._archive.NameToInfo:
                yield Part(self._archive, path)
