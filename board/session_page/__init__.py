"""The live session page: its fragments, and the socket that carries them."""
