"""Who can sit on a board: the roster, members that users write, seating, and their notes."""
