"""Carries an exchange to whoever is watching. The database is the truth; events are only hints."""
