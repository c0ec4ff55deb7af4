"""Template filters and tags that draw a speech."""
