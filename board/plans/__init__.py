"""A plan in a user's message: reading it, checking it against the limits, and saying the result."""
