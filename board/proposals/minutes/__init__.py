"""Minutes: what is frozen with a decision, and how it is printed."""
