"""The board pack's tables."""
