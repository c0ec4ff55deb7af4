"""The Model Context Protocol server, through which an agent checks, asks and proposes."""
