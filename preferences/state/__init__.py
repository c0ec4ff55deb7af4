"""Whether a venture or a decision still stands, worked out from the record. Nothing here writes."""
