"""The board's commands: `ask`, `demo` and `evaluate`."""
