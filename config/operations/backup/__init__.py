"""Backup and restore. `docs/operations.md` describes the format."""
