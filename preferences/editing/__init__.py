"""Changing preferences: their admin pages and API, history, import, export and starting limits."""
