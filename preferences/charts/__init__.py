"""The cash chart: `sources` says what to draw, and `drawing` lays it out for the template."""
