"""Proposals, their options and their votes."""
