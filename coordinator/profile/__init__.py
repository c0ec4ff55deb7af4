"""A chairman's stored profile: its evidence, inferred values, suggestions and pages."""
