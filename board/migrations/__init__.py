"""The history of the board's tables. A released migration is never edited."""
