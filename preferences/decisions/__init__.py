"""Checking an option by hand, recording the decision, and showing it afterwards."""

from preferences.decisions.services import (
    ReasonNeeded,
    StaleVerdict,
    derive_again,
    link_decision_to_preferences,
    record_decision,
)
