"""Lifting one limit for one venture until a date, and reviewing what relied on that."""
