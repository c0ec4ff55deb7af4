"""The Model page and its API: choosing the model, trying it, and its usage."""
