"""Following chains of entries, and verifying an export. Nothing here touches the database."""
