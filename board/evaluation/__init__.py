"""Measures, by code alone, how well a model plays the board."""
