"""The learned profile on simulated users, whose tastes are drawn apart from the defaults.

    python -m benchmarks.simulated_users [--users N] [--seed S]

A steady user approves a recommendation that suits them and corrects one that does not. Each
recommendation is complete, and is scored before the answer. "Defaults" is the score that the
same approved work gets with no learning.
"""

import argparse
import random
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from coordinator.learning.beliefs import learn
from coordinator.learning.schemas import Answer
from coordinator.scoring.fit import score
from coordinator.scoring.traits import ASPECTS, DEFAULTS, FIELDS, LEVELS, Category, Key, Traits
from coordinator.scoring.weights import overlap, scaled

LEVEL_FIELDS = ("verbosity", "comment_level", "doc_level", "detail_level", "technical_depth")


class User:
    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.levels = {name: self.random.choice(LEVELS[FIELDS[name]]) for name in LEVEL_FIELDS}
        self.focus = self.split(ASPECTS)
        self.criteria = self.split(DEFAULTS[Key.CRITERIA])
        self.auto_fix = self.random.uniform(0.7, 0.97)
        self.quality = self.random.uniform(55, 95)
        self.parallel = self.random.random() < 0.5
        self.explains = self.random.choice((0, 0.5, 1))

    def split(self, names: Any) -> dict[str, float]:
        return scaled({name: self.random.expovariate(1) for name in names})

    def suitable(self) -> dict[str, Any]:
        """Work that this user likes. No two pieces are quite the same."""
        return self.levels | {
            "quality_focus": {a: w * self.random.uniform(0.8, 1.2) for a, w in self.focus.items()},
            "auto_fix_confidence": self.random.uniform(self.auto_fix, 1),
            "expected_quality": self.random.uniform(self.quality, 100),
            "breaking_changes": self.random.random() < 0.2,
            "parallel_safe": self.parallel,
            "needs_explanation": self.random.random() < self.explains,
        }

    def stranger(self) -> "User":
        return User(str(self.random.random()))

    def respond(self) -> Answer:
        """Seven times in ten the planner gets it right. Otherwise the user corrects it."""
        body = {"user_action": "approved", "recommendation": self.suitable()}
        if self.random.random() < 0.3:
            wrong = self.random.sample([*LEVEL_FIELDS, "quality_focus", "parallel_safe"], 3)
            wanted = self.suitable()
            other = self.stranger().suitable()
            body["recommendation"] = wanted | {name: other[name] for name in wrong}
            body["corrected"] = {name: wanted[name] for name in wrong}
        return Answer.model_validate(body)

    def choose(self) -> Answer:
        count = self.random.randint(2, 4)
        options = [{name: self.random.random() for name in self.criteria} for _ in range(count)]
        worth = [sum(self.criteria[name] * x for name, x in o.items()) for o in options]
        chosen = worth.index(max(worth))
        return Answer.model_validate({"user_action": "chose", "options": options, "chosen": chosen})

    def is_known_by(self, traits: Traits) -> bool:
        return (
            all(traits[FIELDS[name]] == level for name, level in self.levels.items())
            and traits[Key.PARALLEL] == self.parallel
            and overlap(traits[Key.PRIORITIES], self.focus) >= 0.9
        )


@dataclass(frozen=True)
class Outcome:
    steady: dict[Category, float]
    at_random: dict[Category, float]
    alignment: float
    default_alignment: float
    followed_after: int
    criteria_overlap: float


def simulate(seed: str) -> Outcome:
    user = User(seed)
    answers = [user.respond() for _ in range(30)]
    approved = [turn for turn in range(10, 30) if answers[turn].kind == "approval"]

    def mean_score(learning: bool) -> float:
        return fmean(
            score(
                answers[turn].recommendation,
                learn(answers[: turn if learning else 0]).traits(),
            ).alignment_score
            or 0
            for turn in approved
        )

    changed = user.stranger()
    later = [changed.respond() for _ in range(30)]
    followed = (n for n in range(31) if changed.is_known_by(learn(answers + later[:n]).traits()))
    choices = [user.choose() for _ in range(30)]
    new_criteria = learn(choices + [changed.choose() for _ in range(20)]).traits()[Key.CRITERIA]
    noise = [answer for _ in range(30) for answer in (user.stranger().respond(), _toss(user))]
    return Outcome(
        steady=dict(learn(answers + choices).confidence),
        at_random=dict(learn(noise).confidence),
        alignment=mean_score(learning=True),
        default_alignment=mean_score(learning=False),
        followed_after=next(followed, 31),
        criteria_overlap=overlap(new_criteria, changed.criteria),
    )


def _toss(user: User) -> Answer:
    body = user.choose().as_json()
    return Answer.model_validate(body | {"chosen": user.random.randrange(len(body["options"]))})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--users", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    outcomes = [simulate(f"{arguments.seed}/{index}") for index in range(arguments.users)]
    rows = {
        **{f"steady confidence, {c}": [o.steady[c] for o in outcomes] for c in Category},
        **{f"random confidence, {c}": [o.at_random[c] for o in outcomes] for c in Category},
        "approved work, 11 to 30": [o.alignment for o in outcomes],
        "the same by the defaults": [o.default_alignment for o in outcomes],
        "interactions to follow a change": [o.followed_after for o in outcomes],
        "criteria overlap, 20 after a change": [o.criteria_overlap for o in outcomes],
    }
    print(f"{f'{len(outcomes)} simulated users':<42}{'mean':>8}{'lowest':>8}{'highest':>8}")
    for name, values in rows.items():
        print(f"{name:<42}{fmean(values):>8.3f}{min(values):>8.3f}{max(values):>8.3f}")


if __name__ == "__main__":
    main()
