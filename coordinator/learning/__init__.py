"""Learning a person from what they do. Nothing in this package imports Django."""

from coordinator.learning.choices import Choice, choice_probabilities
