"""The home page: what needs the chairman, and how past decisions turned out."""
