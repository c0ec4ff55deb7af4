"""Turns a file into passages, in a child process. Internal, and free of Django."""
