"""Template filters for amounts, verdicts and decisions."""
