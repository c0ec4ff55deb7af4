"""Proving that the record is whole, and reading it as an auditor does. Nothing here writes."""
