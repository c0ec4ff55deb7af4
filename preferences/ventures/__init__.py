"""Ventures and their positions: baselines, commitments and the portfolio."""
