"""Claude, or any other server of its Messages API, through the `anthropic` SDK."""
