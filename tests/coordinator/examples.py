"""The worked example that docs/coordinator.md goes through."""

from coordinator.scoring.traits import ASPECTS, Key, Traits

PRIORITIES = dict(zip(ASPECTS, (0.4, 0.25, 0.2, 0.1, 0.05), strict=True))
VALUES = {Key.VERBOSITY: "concise", Key.PRIORITIES: PRIORITIES}
TRAITS = Traits(VALUES)
MATCHING = {
    "verbosity": "concise",
    "comment_level": "moderate",
    "doc_level": "standard",
    "quality_focus": {"tests": 0.5, "docs": 0.3, "code": 0.2},
    "auto_fix_confidence": 0.95,
    "breaking_changes": False,
    "parallel_safe": True,
    "expected_quality": 90,
    "detail_level": "balanced",
    "technical_depth": "medium",
    "needs_explanation": True,
}
PLAN = {"execution_priorities": [{"task": "Write it up", "aspect": "docs", "minutes": 60}]}


def approval(**fields):
    return {"user_action": "approved", "recommendation": fields}


def choice(wins, loses):
    usual = dict.fromkeys(("growth", "profit", "safety", "speed", "wellbeing"), 0.5)
    options = [usual | {wins: 0.1, loses: 0.9}, usual | {wins: 0.9, loses: 0.1}]
    return {"user_action": "chose", "options": options, "chosen": 1}
