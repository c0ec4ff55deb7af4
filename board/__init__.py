"""The advisers, their sessions, and the way from talk to a decision."""
