"""The library of sessions: opening and keeping them, transcripts, exports and erasure."""
