"""Scores how well something fits one person, and learns from what they do."""
