"""One user message and the board's reply. It belongs to the server, not to a socket."""
