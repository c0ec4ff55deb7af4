"""The board pack: a venture's documents, which members read and quote."""
