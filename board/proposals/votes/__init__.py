"""The sealed vote: one request a member, none of which sees another."""
