"""Each chairman's chain of entries: appending to it, signing, exporting and verifying it."""

from preferences.ledger.writing import append, canonical
