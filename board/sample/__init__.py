"""The sample company: a chairman account of its own, which its owner steps into and out of."""
