"""The embedded model: llama.cpp in a child process, which also downloads and converts it."""
