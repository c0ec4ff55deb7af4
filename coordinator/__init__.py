"""Scores how well something fits one chairman, and learns from what they do.

`scoring` and `learning` only calculate. `profile` stores the evidence and shows the result.
"""
