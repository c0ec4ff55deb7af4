"""The project: settings, routes, the server and the operator's commands."""
