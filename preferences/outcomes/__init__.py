"""After a decision: its review date, its tripwires, and how it turned out."""
