from preferences.admin import people

__all__ = ["people"]
