"""Options with traced figures, from a draft to a recorded decision."""
