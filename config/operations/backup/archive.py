"""What a backup holds, and under which names."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel

from preferences.ledger import signing

FORMAT = "boardroom-backup"
VERSION = 1
MANIFEST = "manifest.json"
SECRET_KEY = "secret_key"
#: The files beside the database that cannot be made again.
KEY_FILES = (SECRET_KEY, signing.KEY_FILE, "model.json")
UPLOADS = "uploads"


class TableSummary(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: Literal["boardroom-backup"] = "boardroom-backup"
    version: int = VERSION
    created_at: AwareDatetime
    #: The app and name of each applied migration. They define the tables' schema.
    migrations: list[tuple[str, str]]
    tables: dict[str, TableSummary]
    #: From a path under the data folder to its SHA-256.
    files: dict[str, str]

    def summary(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        uploads = sum(name.startswith(f"{UPLOADS}/") for name in self.files)
        return f"{rows:,} rows, {uploads:,} upload{'' if uploads == 1 else 's'} and the keys"


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def file_member(name: str) -> str:
    return f"files/{name}"
