from preferences.admin import decisions, history, people, preferences, ventures, waivers

__all__ = ["decisions", "history", "people", "preferences", "ventures", "waivers"]
