"""What a model is told, and the shapes that it answers in. Wording: `templates/prompts/`."""
