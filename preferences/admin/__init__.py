from preferences.admin import decisions, history, people, preferences, ventures

__all__ = ["decisions", "history", "people", "preferences", "ventures"]
