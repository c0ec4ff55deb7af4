"""People, ventures, their limits, and the record of what they decided."""
