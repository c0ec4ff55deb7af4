"""The operator's commands. Each reads its arguments, calls a service and prints."""
