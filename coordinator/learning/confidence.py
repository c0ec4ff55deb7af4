"""How sure the coordinator is: the amount of evidence sets a ceiling, and agreement earns it."""

import numpy as np

UNSURE = 0.5
SURE_ENOUGH = 0.6
_CEILINGS = {0: UNSURE, 5: 0.6, 15: 0.75, 30: 0.85, 100: 0.95}


def ceiling(amount: int) -> float:
    return float(np.interp(amount, list(_CEILINGS), list(_CEILINGS.values())))


def confidence(amount: int, agreement: float) -> float:
    return round(UNSURE + (ceiling(amount) - UNSURE) * agreement, 4)


def beyond_chance(observed: float, expected: float, possible: float) -> float:
    """Cohen's correction: 1 for all that was possible, 0 for what chance gives or less."""
    return min(max((observed - expected) / (possible - expected), 0), 1)
