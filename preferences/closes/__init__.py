"""Closing a month: its three figures, by hand or from a sheet, held against the forecast."""
